// A tree sum over work-groups whose size is no power of two.
// cause: work-group-size
// sides: pocl
// steps: empty:4 floats:384 run:k:384:96:b0,b1 read:0
// verified: yes
kernel void k(global float *out, global const float *in)
{
	local float part[128];
	const int l = get_local_id(0), n = get_local_size(0);
	part[l] = in[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	for (int step = n / 2; step > 0; step >>= 1) { // <-
		if (l < step)
			part[l] += part[l + step];
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	if (l == 0)
		out[get_group_id(0)] = part[0];
}
