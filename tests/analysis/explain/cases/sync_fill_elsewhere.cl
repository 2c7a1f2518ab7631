// The input is filled on another queue.
// cause: missing-sync
// steps: empty:256 zeros:256 fill:1 queue run:k:256:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] + 1;
}
