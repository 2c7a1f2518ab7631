// Nothing waits for the copy before the tile is read.
// cause: data-race
// sides: pocl>oclgrind
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	async_work_group_copy(tile, in + 64 * get_group_id(0), 64, 0); // <-
	barrier(CLK_LOCAL_MEM_FENCE);
	out[get_global_id(0)] = tile[63 - get_local_id(0)];
}
