// A macro's variable hides the argument from which it is initialised.
// cause: uninitialized-memory
// says: uses n (line 10)
// sides: oclgrind
#define ADD(sum, count) { uint n = (count); for (uint j = 0; j < n && j < 8; j++) sum += in[j]; }
kernel void k(global float *out, global const float *in)
{
	uint n = get_global_id(0) % 8;
	float sum = 0;
	ADD(sum, n) // <-
	out[get_global_id(0)] = sum;
}
