// A rotation by 0, as Keccak has, shifts by the whole width and is still right.
// cause: none
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
#define ROTATE(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
kernel void k(global uint *out, global const uint *in)
{
	uint word = in[get_global_id(0)];
	out[get_global_id(0)] = ROTATE(word, 0) ^ ROTATE(word, 7);
}
