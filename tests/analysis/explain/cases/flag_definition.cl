// One of two definitions matters.
// cause: build-flag
// build: -DCLAMPED -DSPARE=1
// options: --flags -DOTHER
// flags: -DCLAMPED
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i];
#ifdef CLAMPED // <-
	x = fmin(x, 1);
#endif
	out[i] = x;
}
