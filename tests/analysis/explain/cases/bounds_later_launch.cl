// Only the third launch is given too large a count.
// cause: out-of-bounds
// verified: yes
// steps: zeros:200 floats:256 pad:0 run:k:256:64:b0,b1,i100 run:k:256:64:b0,b1,i200 run:k:256:64:b0,b1,i201 run:k:256:64:b0,b1,i100 read:0
kernel void k(global float *out, global const float *in, int n)
{
	int i = get_global_id(0);
	if (i < n)
		out[i] = 2 * in[i]; // <-
}
