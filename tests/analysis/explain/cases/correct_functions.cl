// Built-in functions, which differ from Oclgrind's by rounding.
// cause: none
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float whole, c, s = sincos(in[i], &c);
	out[i] = fract(s * 1000, &whole) + native_log(in[i]) * c + floor(exp(in[i]) * 64);
}
