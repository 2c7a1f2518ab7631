// The result is read on another queue.
// cause: missing-sync
// steps: zeros:256 floats:256 run:k:256:64:b0,b1 queue read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] + 1;
}
