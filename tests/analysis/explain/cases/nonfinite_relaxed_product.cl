// A running product overflows, in a build whose compiler may assume that nothing does.
// cause: non-finite
// sides: pocl intel
// build: -cl-fast-relaxed-math
// verified: yes
typedef struct { float value; } cell;

kernel void k(global float *out, global const cell *in)
{
	float product = 1, sums[2] = {0, 0};
	int at = 0;

	for (int j = 0; j < 100; j++) {
		product *= 3 * in[(get_global_id(0) + j) % 256].value; // <-
		sums[at++ % 2] += in[j].value;
	}
	out[get_global_id(0)] = log(product) + sums[0];
}
