// Oclgrind multiplies by pi first, which loses the small results.
// cause: math-accuracy
// steps: empty:512 doubles:512 run:k:256:64:b0,b1 read:0
// sides: pocl>oclgrind
// says: is outside the specification
kernel void k(global double *out, global const double *in)
{
	int i = get_global_id(0);
	out[i] = sinpi(2 - in[i] * 0.015625); // <-
}
