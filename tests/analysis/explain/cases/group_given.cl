// Partial sums over groups of another size.
// cause: work-group-size
// options: --local-size 16
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0), n = get_local_size(0); // <-
	float sum = 0;
	for (int j = i / n * n; j <= i; j++)
		sum += in[j];
	out[i] = sum;
}
