// A fence orders one work-item's accesses, and waits for no other.
// cause: data-race
// sides: oclgrind
// says: where a barrier is needed
// verified: yes
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	int i = get_global_id(0), l = get_local_id(0);
	tile[l] = in[i];
	mem_fence(CLK_LOCAL_MEM_FENCE);
	out[i] = tile[63 - l]; // <-
}
