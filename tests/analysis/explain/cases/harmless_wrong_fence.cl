// A barrier names the wrong memory, as in PyOpenCL's scan. That is only a note.
// cause: none
kernel void k(global float *out, global float *spare)
{
	int i = get_global_id(0);
	spare[i] = i;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = spare[i ^ 1];
}
