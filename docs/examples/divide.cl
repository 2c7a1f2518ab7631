kernel void reciprocals(global const float *x, global float *y)
{
	size_t i = get_global_id(0);
	y[i] = 1.0f / x[i];
}

kernel void round_halves(global const float *x, global float *y)
{
	size_t i = get_global_id(0);
	y[i] = rint(x[i] + 0.5f);
}
