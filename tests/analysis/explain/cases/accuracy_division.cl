// Division need not be correctly rounded.
// cause: math-accuracy
// sides: pocl>nvidia nvidia>pocl
// flags: -cl-fp32-correctly-rounded-divide-sqrt
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i] + 1;
	out[i] = in[255 - i] / x; // <-
}
