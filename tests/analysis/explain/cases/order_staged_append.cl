// A large list varies from run to run, and Oclgrind reports an unused lane in local memory.
// cause: execution-order
// sides: pocl
// steps: zeros:400000 zeros:1 floats:400000 run:k:400000:64:b0,b1,b2 read:1 read:0
kernel void k(global float *list, global int *length, global const float *in)
{
	local float4 points[64], mirrored[64];
	int l = get_local_id(0);
	points[l].xyz = in[get_global_id(0)];
	mirrored[63 - l] = points[l];
	barrier(CLK_LOCAL_MEM_FENCE);
	list[atomic_inc(length)] = mirrored[l].x; // <-
}
