// The error of a product is zero unless it is fused.
// cause: contraction
// sides: pocl>intel intel>pocl pocl>nvidia
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i], y = in[255 - i];
	float high = x * y;
	float low = mad(x, y, -high); // <-
	out[i] = low;
}
