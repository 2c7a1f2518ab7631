// A sum starts from nothing.
// cause: uninitialized-memory
// says: uses sum (line 8)
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float sum;
	for (int j = 0; j < 4; j++)
		sum += in[(i + j) % 256]; // <-
	out[i] = sum;
}
