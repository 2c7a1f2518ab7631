// A fixed-point product overflows before it is shifted down.
// cause: undefined-operation
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	int x = in[i] << 10;
	out[i] = (x * x) >> 16; // <-
}
