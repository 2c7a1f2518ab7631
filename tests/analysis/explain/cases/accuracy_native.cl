// One of two coarse functions matters.
// cause: math-accuracy
// sides: pocl>intel intel>oclgrind pocl>nvidia
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = native_sqrt(4.0f + (i < 0));
	out[i] = x * native_exp(in[i] * 9); // <-
}
