// Of two local arrays, one is added to but never cleared.
// cause: uninitialized-memory
// sides: oclgrind
// says: in sums (line 9)
// verified: yes
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	local float sums[64];
	int i = get_global_id(0), l = get_local_id(0);
	tile[l] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	sums[l] += tile[63 - l]; // <-
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = sums[l / 2];
}
