// A butterfly sum over 64 lanes, which is wider than the compiler's choice.
// cause: sub-group-size
// sides: intel
// build: -cl-std=CL2.0
// verified: yes
#define WAVE 64
static float wave_sum(float x)
{
	for (int step = WAVE / 2; step > 0; step /= 2)
		x += sub_group_shuffle_xor(x, step); // <-
	return x;
}

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] / wave_sum(in[i]);
}
