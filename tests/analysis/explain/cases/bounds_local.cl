// A halo that the local array has no room for.
// cause: out-of-bounds
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), l = get_local_id(0);
	local float tile[64];
	tile[l] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = tile[l + 1] - tile[l]; // <-
}
