// A counter in local memory hands out the places.
// cause: execution-order
// sides: pocl
kernel void k(global float *out, global const float *in)
{
	local int taken;
	if (get_local_id(0) == 0)
		taken = 0;
	barrier(CLK_LOCAL_MEM_FENCE);
	int place = atomic_inc(&taken); // <-
	out[64 * get_group_id(0) + place] = in[get_global_id(0)];
}
