kernel void reciprocals(global const float *x, global float *y)
{
	size_t i = get_global_id(0);
	float q = 1.0f / x[i];
	y[i] = fma(fma(-x[i], q, 1.0f), q, q);
}
