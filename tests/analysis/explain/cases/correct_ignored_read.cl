// Never-written values are read and thrown away.
// cause: none
// steps: empty:256 floats:256 run:k:256:64:b0,b1,i1 run:k:256:64:b0,b1,i0 read:0
kernel void k(global float *out, global const float *in, int first)
{
	int i = get_global_id(0);
	float old = out[i];
	out[i] = in[i] + (first ? 0 : old);
}
