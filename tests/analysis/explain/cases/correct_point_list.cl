// A count, and then three ints for each point; the host reads the whole buffer.
// cause: none
// sides: oclgrind
// steps: empty:256 run:clear:1:1:b0 floats:64 run:k:1:1:b0,b1 read:0
kernel void clear(global int *points)
{
	points[0] = 0;
}

kernel void k(global int *points, global const float *in)
{
	for (int i = 0; i < 64; i++)
		if (in[i] > 1)
			vstore3((int3)(i % 8, i / 8, 100 * in[i]), points[0]++, points + 1);
}
