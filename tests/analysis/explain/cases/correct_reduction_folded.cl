// The part beyond a power of two is folded in before the tree sum.
// cause: none
// sides: oclgrind
// steps: empty:4 floats:384 run:k:384:96:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	local float part[96];
	int l = get_local_id(0);
	part[l] = in[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	if (l < 32)
		part[l] += part[l + 64];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int step = 32; step > 0; step >>= 1) {
		if (l < step)
			part[l] += part[l + step];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (l == 0)
		out[get_group_id(0)] = part[0];
}
