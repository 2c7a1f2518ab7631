// A macro moves the values. The atomic counter has no part in that.
// cause: device-macro
// sides: pocl>intel
// steps: empty:256 zeros:1 floats:256 run:k:256:64:b0,b1,b2 read:1 read:0
#ifdef cl_intel_subgroups // <-
#define STRIDE 5
#else
#define STRIDE 3
#endif
kernel void k(global float *out, global int *done, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i * STRIDE % 256];
	if (atomic_inc(done) == 255)
		atomic_xchg(done, 0);
}
