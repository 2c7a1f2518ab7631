// The optimiser relies on signed integers not overflowing.
// cause: undefined-operation
// sides: pocl intel
// options: --add-flags -cl-opt-disable
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0), x = in[i] + 0x7fffff00;
	out[i] = x + 200 > x; // <-
}
