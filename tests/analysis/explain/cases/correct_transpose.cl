// A tiled transpose of a large matrix.
// cause: none
// sides: pocl intel
// steps: empty:65536 floats:65536 run:k:256x256:8x8:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	local float tile[8][9];
	int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
	tile[y][x] = in[get_global_id(1) * n + get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE);
	out[(get_group_id(0) * 8 + y) * n + get_group_id(1) * 8 + x] = tile[x][y];
}
