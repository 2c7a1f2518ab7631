// The runtime chooses the size, and the result uses it.
// cause: work-group-size
// sides: pocl>oclgrind intel>oclgrind pocl>intel
// steps: empty:4096 floats:4096 run:k:4096:auto:b0,b1 read:0
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i - get_local_id(0)]; // <-
}
