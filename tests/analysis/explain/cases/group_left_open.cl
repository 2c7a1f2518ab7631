// The kernel counts on groups of 64, but the runtime is left to choose.
// cause: work-group-size
// sides: pocl
// steps: floats:4096 floats:4096 run:k:4096:auto:b0,b1 read:0
// verified: yes
#define GROUP 64
kernel void k(global float *out, global const float *in)
{
	out[get_global_id(0)] = in[get_group_id(0) * GROUP]; // <-
}
