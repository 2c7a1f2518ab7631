// The same fault in plain arithmetic, with a helper function.
// cause: miscompile
// sides: intel>oclgrind
// steps: doubles:256 doubles:128 run:k:64:64:b0,b1 read:0
// verified: yes
double2 butterfly(double2 p, double c)
{
	double sum = c * p.y + p.x; // <-
	double rest = p.x - c * p.y; // <-
	return (double2)(sum, rest);
}

kernel void k(global double2 *pairs, global const double *factors)
{
	int i = get_global_id(0);
	double c = factors[i];
	double2 p = butterfly(pairs[i], c);
	barrier(CLK_LOCAL_MEM_FENCE);
	pairs[i] = butterfly(p, c);
}
