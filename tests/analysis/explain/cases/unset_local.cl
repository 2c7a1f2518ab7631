// Half of a local array is never written.
// cause: uninitialized-memory
// steps: empty:256 floats:256 run:k:256:64:b0,b1,l64 read:0
kernel void k(global float *out, global const float *in, local float *tile)
{
	int i = get_global_id(0), l = get_local_id(0);
	if (l < 32)
		tile[l] = in[i];
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = tile[63 - l]; // <-
}
