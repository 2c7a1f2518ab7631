// A softmax without the shift by the maximum overflows, and the sum in local memory spreads that.
// cause: non-finite
// sides: pocl
// verified: yes
// says: too large for a float
kernel void k(global float *out, global const float *in)
{
	local float part[64];
	int i = get_global_id(0), l = get_local_id(0);
	float weight = l < 60 ? exp(45 * in[i]) : exp(-INFINITY); // <-

	part[l] = weight;
	for (int step = 32; step; step /= 2) {
		barrier(CLK_LOCAL_MEM_FENCE);
		if (l < step)
			part[l] += part[l + step];
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = weight / part[0];
}
