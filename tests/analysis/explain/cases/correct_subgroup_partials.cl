// Each sub-group has a slot for its sum, which the host adds to the others.
// cause: none
// sides: intel
// build: -cl-std=CL2.0
// steps: zeros:256 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *partial, global const float *in)
{
	int i = get_global_id(0), column = i % 32;
	float sum = sub_group_reduce_add(in[i] * column);
	if (get_sub_group_local_id() == 0)
		partial[i] = sum;
}
