// The sum was written for a smaller work-group than the launch has.
// cause: work-group-size
// sides: oclgrind
// build: -DGROUP=32
// steps: empty:4 floats:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global float *out, global const float *in)
{
	local float part[256];
	size_t l = get_local_id(0);
	part[l] = in[get_global_id(0)];
	for (uint step = GROUP / 2; step; step /= 2) { // <-
		barrier(CLK_LOCAL_MEM_FENCE);
		if (l < step)
			part[l] += part[l + step];
	}
	if (l == 0)
		out[get_group_id(0)] = part[0];
}
