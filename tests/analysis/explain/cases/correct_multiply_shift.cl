// A multiply-shift hash whose multiplier is no literal.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
constant uint multipliers[] = {0x2c1b3c6d, 0x297a2d39};
kernel void k(global uint *out, global const uint *in)
{
	uint key = in[get_global_id(0)], sum = 0;
	for (int row = 0; row < 2; row++)
		sum += in[key * multipliers[row] >> 24];
	out[get_global_id(0)] = sum;
}
