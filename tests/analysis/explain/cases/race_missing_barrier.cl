// A tile is read before the whole group has written it.
// cause: data-race
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), l = get_local_id(0);
	local float tile[64];
	tile[l] = in[i];
	out[i] = tile[63 - l]; // <-
}
