// The division makes infinities that fmin absorbs, in every work-item. Only a later one gets out.
// cause: non-finite
// sides: pocl oclgrind intel
// verified: yes
// says: division by zero
#define RATIO(a, b) ((a) / (b))

float3 inverse(float3 direction)
{
	return 1 / direction; // <-
}

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float sum = exp(log(in[i] - in[i])) + fmin(RATIO(in[i], in[i] - in[i]), 1);

	for (int j = 0; j < 8; j++) {
		float3 t = inverse((float3)(in[i], j % 2, 2));

		sum += i == 77 && j == 4 ? t.y : fmin(t.x, t.y);
	}
	out[i] = sum;
}
