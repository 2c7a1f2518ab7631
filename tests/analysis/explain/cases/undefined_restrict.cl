// One buffer is passed twice, so the optimiser keeps a value that the store has changed.
// cause: undefined-operation
// sides: pocl
// steps: count:256 run:k:256:64:b0,b0 read:0
// verified: yes
kernel void k(global int *restrict out, global const int *restrict in) // <-
{
	int i = get_global_id(0);
	out[i] = in[i] + 1;
	out[i] += in[i];
}
