// a*b+c in double.
// cause: contraction
// sides: pocl>oclgrind oclgrind>intel
// steps: empty:256 doubles:256 run:k:128:64:b0,b1 read:0
// verified: yes
kernel void k(global double *out, global const double *in)
{
	int i = get_global_id(0);
	double x = in[i] + 1;
	out[i] = x * in[127 - i] - 2; // <-
}
