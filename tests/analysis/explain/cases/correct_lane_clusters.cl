// Clusters of four lanes fit into sub-groups of any width.
// cause: none
// sides: intel
// build: -cl-std=CL2.0
kernel void k(global float *out, global const float *in)
{
	float x = in[get_global_id(0)];
	for (int step = 2; step > 0; step /= 2)
		x += sub_group_shuffle_xor(x, step);
	out[get_global_id(0)] = x * (get_local_id(0) % 4);
}
