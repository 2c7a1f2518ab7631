// The buffer is cleared by a fill and a copy.
// cause: none
// steps: empty:256 empty:256 floats:256 fill:0 copy:0:1 run:k:256:64:b1,b2 read:1
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] += in[i];
}
