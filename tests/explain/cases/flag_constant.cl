// A double constant becomes a float.
// cause: build-flag
// sides: pocl intel
// steps: empty:256 doubles:256 run:k:128:64:b0,b1 read:0
// options: --add-flags "-cl-mad-enable -cl-single-precision-constant"
// flags: -cl-single-precision-constant
// verified: yes
kernel void k(global double *out, global const double *in)
{
	int i = get_global_id(0);
	out[i] = in[i] * 0.1; // <-
}
