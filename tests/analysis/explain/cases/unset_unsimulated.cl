// An array is added to but never cleared, in a kernel that Oclgrind cannot run.
// cause: uninitialized-memory
// sides: pocl
// says: uses sums (line 10)
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float term;
	float sums[2];
	__asm__ volatile("");
	for (int j = 0; j < 4; j++) {
		term = in[(i + j) % 256];
		sums[j % 2] += term; // <-
	}
	out[i] = sums[0] * sums[1];
}
