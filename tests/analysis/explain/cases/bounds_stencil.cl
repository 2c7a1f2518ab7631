// The first work-item reads its left neighbour.
// cause: out-of-bounds
// verified: yes
// steps: empty:256 floats:256 pad:1 run:k:256:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float left = in[i - 1]; // <-
	out[i] = left + in[i];
}
