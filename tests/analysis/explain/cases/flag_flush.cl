// Of two flags, the one that flushes denormals matters.
// cause: build-flag
// sides: pocl intel
// steps: empty:256 tiny:256 run:k:256:64:b0,b1 read:0
// options: --add-flags "-cl-mad-enable -cl-denorms-are-zero"
// flags: -cl-denorms-are-zero
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] * 3; // <-
}
