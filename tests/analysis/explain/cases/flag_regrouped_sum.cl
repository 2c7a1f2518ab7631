// Intel's optimiser for AVX2 splits the sum into partial ones, though no flag allows that.
// cause: build-flag
// sides: pocl>intel
// setting: CL_CONFIG_CPU_TARGET_ARCH=core-avx2
// steps: empty:16 floats:320 floats:20 run:k:16:4:b0,b1,b2,i20 read:0
// flags: -cl-opt-disable
// verified: yes
kernel void k(global float *y, global const float *a, global const float *x, int n)
{
	int i = get_global_id(0);
	float sum = 0;

	for (int j = 0; j < n; j++)
		sum += a[i * n + j] * x[j];
	y[i] = sum;
}
