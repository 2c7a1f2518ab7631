// The second pass reads more partial results than the first made.
// cause: uninitialized-memory
// steps: empty:16 floats:16 empty:1 run:first:12:4:b0,b1 run:k:1:1:b2,b0 read:2
kernel void first(global float *part, global const float *in)
{
	part[get_global_id(0)] = in[get_global_id(0)];
}

kernel void k(global float *out, global const float *part)
{
	float sum = 0;
	for (int j = 0; j < 16; j++)
		sum += part[j]; // <-
	out[0] = sum;
}
