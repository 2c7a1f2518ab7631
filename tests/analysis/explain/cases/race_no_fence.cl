// The barrier in a macro fences nothing, which no runtime here minds.
// cause: data-race
// sides: oclgrind
// says: does not fence the local memory
// verified: yes
#define SYNC() barrier(0) // <-
kernel void other(global float *out)
{
	barrier(0);
}
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	int i = get_global_id(0), l = get_local_id(0);
	tile[l] = in[i];
	SYNC();
	out[i] = tile[63 - l];
}
