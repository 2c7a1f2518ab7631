// Sums per sub-group, in which id / 32 only picks a row's weight.
// cause: none
// sides: intel
// build: -cl-std=CL2.0
// steps: zeros:256 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *partial, global const float *in)
{
	int i = get_global_id(0), row = i / 32;
	float sum = sub_group_reduce_add(in[i] * in[row]);
	if (get_sub_group_local_id() == 0)
		partial[i] = sum;
}
