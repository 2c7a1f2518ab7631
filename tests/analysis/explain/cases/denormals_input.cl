// A flushed input changes an integer.
// cause: denormals
// sides: pocl>oclgrind intel>oclgrind nvidia>oclgrind
// build: -cl-denorms-are-zero
// steps: empty:256 tiny:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global int *out, global const float *in)
{
	int i = get_global_id(0);
	float scaled = in[i] * 0x1p120f; // <-
	out[i] = scaled * 4096;
}
