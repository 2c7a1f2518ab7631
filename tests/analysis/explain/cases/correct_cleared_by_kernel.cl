// A kernel writes the zeros that fresh memory may hold already.
// cause: none
// sides: pocl intel
// steps: empty:65536 floats:65536 run:clear:65536:auto:b0 run:k:65536:auto:b0,b1 read:0
kernel void clear(global float *out)
{
	out[get_global_id(0)] = 0;
}

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] += in[i];
}
