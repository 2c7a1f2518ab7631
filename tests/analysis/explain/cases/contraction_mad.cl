// mad() is fused on one side only.
// cause: contraction
// sides: pocl>intel pocl>oclgrind pocl>nvidia
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i], y = in[255 - i];
	out[i] = mad(x, y, -1.0f); // <-
}
