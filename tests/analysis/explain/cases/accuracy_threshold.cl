// A last place decides a branch.
// cause: math-accuracy
// sides: pocl>intel intel>oclgrind pocl>nvidia
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float y = pow(in[i], 2.5f); // <-
	out[i] = as_int(y) & 1 ? 1 : 0;
}
