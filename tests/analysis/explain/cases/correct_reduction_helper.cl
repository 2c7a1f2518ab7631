// A helper folds the upper half in, so the tree sum covers only the lower.
// cause: none
// sides: oclgrind
// steps: empty:4 floats:256 run:k:256:64:b0,b1 read:0
static void fold(local float *values, int id, int count)
{
	if (id < count)
		values[id] += values[id + count];
	barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void k(global float *out, global const float *in)
{
	local float part[64];
	int l = get_local_id(0);
	part[l] = in[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	fold(part, l, 32);
	for (int step = 16; step > 0; step >>= 1) {
		if (l < step)
			part[l] += part[l + step];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (l == 0)
		out[get_group_id(0)] = part[0];
}
