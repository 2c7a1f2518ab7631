// Both accesses are in one macro, which a helper uses in a loop.
// cause: data-race
// sides: oclgrind
// verified: yes
#define SWAP(v, d) do { \
	tile[l] = v; \
	v += tile[l ^ d]; \
	barrier(CLK_LOCAL_MEM_FENCE); \
} while (0)
float total(local float *tile, int l, float v)
{
	for (int d = 1; d < 64; d *= 2)
		SWAP(v, d); // <-
	return v;
}
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	out[get_global_id(0)] = total(tile, get_local_id(0), in[get_global_id(0)]);
}
