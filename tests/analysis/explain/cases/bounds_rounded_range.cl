// The range is rounded up, and nothing tests the id.
// cause: out-of-bounds
// verified: yes
// steps: zeros:250 floats:256 pad:0 run:k:256:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] + 1; // <-
}
