// Both sides have the flag, and only one heeds it.
// cause: build-flag
// sides: pocl>oclgrind
// build: -cl-unsafe-math-optimizations
// flags: -cl-unsafe-math-optimizations
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i];
	out[i] = (x + 4096) - 4096; // <-
}
