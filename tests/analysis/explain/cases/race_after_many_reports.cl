// Harmless reports of an unused lane fill Oclgrind's log before the race.
// cause: data-race
// sides: oclgrind
// steps: floats:64 run:k:64:64:b0 read:0
kernel void k(global float *a)
{
	local float4 points[64];
	int i = get_global_id(0);
	float4 point;
	point.xyz = a[i];
	for (int turn = 0; turn < 400; turn++)
		points[i] = point;
	barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	a[i] = points[i].x + a[(i + 1) % 64]; // <-
}
