// The next tile overwrites one that others still read.
// cause: data-race
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), l = get_local_id(0);
	local float tile[64];
	float sum = 0;
	for (int t = 0; t < 4; t++) {
		tile[l] = in[t * 64 + l];
		barrier(CLK_LOCAL_MEM_FENCE);
		sum += tile[(l + 7) % 64]; // <-
	}
	out[i] = sum;
}
