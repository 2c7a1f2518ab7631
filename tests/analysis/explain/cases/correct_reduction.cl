// A tree sum with its barriers.
// cause: none
// steps: empty:16 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), l = get_local_id(0);
	local float part[64];
	part[l] = in[i];
	for (int step = 32; step > 0; step /= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (l < step)
			part[l] += part[l + step];
	}
	if (l == 0)
		out[i / 64] = part[0];
}
