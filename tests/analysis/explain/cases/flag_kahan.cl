// Regrouping removes the compensation of a sum.
// cause: build-flag
// sides: pocl intel nvidia
// options: --add-flags "-w -DUNUSED -cl-fast-relaxed-math"
// flags: -cl-unsafe-math-optimizations|-cl-fast-relaxed-math
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float sum = 0, lost = 0;
	for (int j = 0; j < 256; j++) {
		float term = in[(i + j) % 256] - lost; // <-
		float next = sum + term; // <-
		lost = (next - sum) - term; // <-
		sum = next;
	}
	out[i] = sum;
}
