// The kernel adds to a buffer that was never cleared.
// cause: uninitialized-memory
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float term = 2 * in[i];
	out[i] += term; // <-
}
