// The ends of padded rows are never written.
// cause: none
// steps: empty:256 floats:256 run:k:16x16:4x4:b0,b1,i13,i16 read:0
kernel void k(global float *out, global const float *in, int width, int pitch)
{
	int x = get_global_id(0), y = get_global_id(1);
	if (x < width)
		out[y * pitch + x] = in[y * width + x];
}
