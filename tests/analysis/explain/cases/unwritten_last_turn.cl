// A loop ends one turn early.
// cause: unwritten-output
// sides: oclgrind
// verified: yes
// steps: empty:256 floats:256 run:k:16:16:b0,b1,i16 read:0
kernel void k(global float *out, global const float *in, int width)
{
	int row = get_global_id(0) * width;
	for (int x = 0; x < width - 1; x++) // <-
		out[row + x] = in[row + x];
}
