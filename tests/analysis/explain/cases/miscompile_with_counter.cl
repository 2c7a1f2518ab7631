// An atomic counter beside a wrong result does not hide it.
// cause: miscompile
// sides: pocl>intel
// steps: doubles:256 doubles:128 zeros:1 run:k:64:64:b0,b1,b2 read:0
// verified: yes
kernel void k(global double2 *pairs, global const double *factors, global int *count)
{
	int i = get_global_id(0);
	double sum = pairs[i].x, rest = pairs[i].y, c = factors[i], kept = sum;
	sum = fma(c, rest, kept);
	rest = fma(-c, rest, kept); // <-
	barrier(CLK_LOCAL_MEM_FENCE);
	kept = sum;
	sum = fma(c, rest, kept); // <-
	rest = fma(-c, rest, kept); // <-
	pairs[i] = (double2)(sum, rest);
	atomic_inc(count);
}
