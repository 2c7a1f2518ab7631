// A double constant becomes a float.
// cause: build-flag
// sides: pocl intel
// options: --add-flags "-cl-mad-enable -cl-single-precision-constant"
// flags: -cl-single-precision-constant
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] + 0.1; // <-
}
