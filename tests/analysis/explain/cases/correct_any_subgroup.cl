// Sub-groups of any width add up to the work-group's sum, in another order.
// cause: none
// sides: intel
// build: -cl-std=CL2.0
kernel void k(global float *out, global const float *in)
{
	local float part[16];
	float own = sub_group_reduce_add(in[get_global_id(0)]), sum = 0;
	if (get_sub_group_local_id() == 0)
		part[get_sub_group_id()] = own;
	barrier(CLK_LOCAL_MEM_FENCE);
	for (uint i = 0; i < get_num_sub_groups(); i++)
		sum += part[i];
	out[get_global_id(0)] = sum;
}
