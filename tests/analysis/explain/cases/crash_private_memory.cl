// A group's private arrays together do not fit on a thread's stack.
// cause: unexplained
// steps: empty:256 count:256 run:k:256:256:b0,b1 read:0
// sides: oclgrind>pocl
// verified: yes
kernel void k(global int *out, global const int *in)
{
	volatile int table[1 << 16];
	int i = get_global_id(0);
	table[in[i]] = i;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = table[in[i]];
}
