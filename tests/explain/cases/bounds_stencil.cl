// The first work-item reads its left neighbour.
// cause: out-of-bounds
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float left = in[i - 1]; // <-
	out[i] = left + in[i];
}
