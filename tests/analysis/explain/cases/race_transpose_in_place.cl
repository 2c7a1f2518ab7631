// Each tile is read and written by the groups on both sides of the diagonal.
// cause: data-race
// steps: floats:1024 run:k:32x32:8x8:b0 read:0
// sides: oclgrind
kernel void k(global float *matrix)
{
	int x = get_global_id(0), y = get_global_id(1);
	float value = matrix[32 * y + x]; // <-
	barrier(CLK_GLOBAL_MEM_FENCE);
	matrix[32 * x + y] = value; // <-
}
