// Global memory is exchanged across a barrier for local memory.
// cause: data-race
// verified: yes
kernel void k(global float *out, global float *spare)
{
	int i = get_global_id(0);
	spare[i] = i;
	barrier(CLK_LOCAL_MEM_FENCE);
	out[i] = spare[i ^ 1]; // <-
}
