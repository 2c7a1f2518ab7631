// A mask of minus infinity is applied by a product, which makes a NaN where the factor is zero.
// cause: non-finite
// sides: pocl
// says: marker
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float hidden = in[i] > 1.5f;
	float mask = i % 4 ? -INFINITY : -1e9f;

	out[i] = exp(in[i] + hidden * mask); // <-
}
