#pragma OPENCL EXTENSION cl_khr_fp64 : enable

double2 butterfly(double2 p, double c)
{
	return (double2)(p.x + c * p.y, p.x - c * p.y);
}

kernel void one_stage(global double2 *pairs, global const double *table)
{
	int i = get_global_id(0);
	pairs[i] = butterfly(pairs[i], table[i]);
}

kernel void two_stages(global double2 *pairs, global const double *table)
{
	int i = get_global_id(0);
	double c = table[i];
	double2 p = butterfly(pairs[i], c);
	barrier(CLK_LOCAL_MEM_FENCE);
	pairs[i] = butterfly(p, c);
}

kernel void scale(global double2 *pairs, global const double *table)
{
	int i = get_global_id(0);
	if (i & 1 == 1)
		pairs[i] *= table[i];
}

kernel void mirrored(global double2 *pairs, global const double *table)
{
	int i = get_global_id(0);
	double c = table[get_global_size(0) - 1 - i];
	double2 p = butterfly(pairs[i], c);
	barrier(CLK_LOCAL_MEM_FENCE);
	pairs[i] = butterfly(p, c);
}
