// Only newer compilers fuse a negated product.
// cause: contraction
// sides: pocl>intel intel>pocl pocl>nvidia
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i], y = in[255 - i];
	float scaled = x * 2 + y * 4;
	out[i] = -(scaled * y) + x; // <-
}
