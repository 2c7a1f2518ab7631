// The difference of two equal squares is zero, unless one of them is fused and the other rounded.
// cause: non-finite
// sides: oclgrind>pocl
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float square = in[i] * in[i];
	float variance = mad(-in[i], in[i], square);

	out[i] = sqrt(variance); // <-
}
