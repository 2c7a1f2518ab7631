// Each 64 work-items share a slot, as if they were one sub-group.
// cause: sub-group-size
// sides: intel
// build: -cl-std=CL2.0
// steps: zeros:256 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *sums, global const float *in)
{
	int i = get_global_id(0), slot = i / 64;
	float sum = sub_group_reduce_add(in[i]); // <-
	if (i == slot * 64)
		sums[slot] = sum;
}
