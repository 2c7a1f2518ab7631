// Two passes raise bits in words that nothing has cleared.
// cause: uninitialized-memory
// sides: oclgrind
// steps: empty:64 floats:64 run:k:64:64:b0,b1,i0 run:k:64:64:b0,b1,i1 read:0
kernel void k(global uint *flags, global const float *in, int pass)
{
	int i = get_global_id(0);
	if (in[i] > 0.25f * pass)
		flags[i] |= 0x01010101 << pass; // <-
}
