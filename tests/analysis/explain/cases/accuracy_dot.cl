// dot() has no fixed order or precision.
// cause: math-accuracy
// sides: pocl>oclgrind
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float4 v = vload4(i / 4, in), w = vload4(63 - i / 4, in);
	out[i] = dot(v, w); // <-
}
