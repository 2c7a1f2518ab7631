// Signed 16-bit samples are put together from their bytes by a sum.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *out, global const uchar *in)
{
	int i = get_global_id(0);
	short left = in[4 * i] * 256 + in[4 * i + 1];
	short right = in[4 * i + 1] + (in[4 * i] << 8);
	out[i] = (left + right) / 2;
}
