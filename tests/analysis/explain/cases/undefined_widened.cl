// An unsigned product wraps before it is widened.
// cause: undefined-operation
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	uint side = in[i] * 1000;
	ulong area = side * side; // <-
	out[i] = area / 1000;
}
