// Unset local memory and lanes are loaded and dropped.
// cause: none
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), l = get_local_id(0);
	local float tile[128];
	float4 v;
	tile[l] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	v.x = tile[l + 1];
	v.y = tile[l];
	v = v * 2;
	out[i] = l < 63 ? v.x : v.y;
}
