// sin() differs in the last place.
// cause: math-accuracy
// sides: pocl>oclgrind pocl>intel intel>oclgrind pocl>nvidia
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i] * 3;
	float y = sin(x); // <-
	out[i] = y;
}
