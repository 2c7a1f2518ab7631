// Only one side heeds the flag that flushes.
// cause: denormals
// sides: pocl>oclgrind intel>oclgrind oclgrind>pocl nvidia>oclgrind
// build: -cl-denorms-are-zero
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i] * 1e-20f;
	out[i] = x * 1e-20f; // <-
}
