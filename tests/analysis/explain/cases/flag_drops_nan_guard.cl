// The kernel replaces its NaNs, but the application's own flag lets the compiler drop the test.
// cause: build-flag
// sides: pocl
// build: -cl-finite-math-only
// flags: -cl-finite-math-only
// verified: yes
kernel void k(global float *out, global const float *in)
{
	float root = sqrt(in[get_global_id(0)] - 1);

	out[get_global_id(0)] = root != root ? 0 : root;
}
