// A group reads its part, meets at a barrier, and overwrites it.
// cause: none
// steps: floats:256 run:k:256:64:b0 read:0
kernel void k(global float *a)
{
	int i = get_global_id(0);
	float x = a[i ^ 5];
	barrier(CLK_LOCAL_MEM_FENCE);
	a[i] = x;
}
