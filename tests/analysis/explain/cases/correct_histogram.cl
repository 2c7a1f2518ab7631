// Integer atomics give one result in any order.
// cause: none
// steps: zeros:9 count:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *bins, global const int *in)
{
	local int own[8];
	int l = get_local_id(0), x = in[get_global_id(0)];
	if (l < 8)
		own[l] = 0;
	barrier(CLK_LOCAL_MEM_FENCE);
	atomic_inc(own + x % 8);
	barrier(CLK_LOCAL_MEM_FENCE);
	if (l < 8)
		atomic_add(bins + l, own[l]);
	if (x > bins[8])
		atomic_max(bins + 8, x);
}
