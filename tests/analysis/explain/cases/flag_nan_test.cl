// A test for NaN is optimised away.
// cause: build-flag
// sides: pocl
// options: --add-flags -cl-fast-relaxed-math
// flags: -cl-finite-math-only
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i] > 1 ? in[i] : as_float(as_int(in[i]) | 0x7fc00000);
	out[i] = x != x ? 0 : x; // <-
}
