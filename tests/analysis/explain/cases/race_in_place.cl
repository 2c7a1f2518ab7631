// A large blur in place.
// cause: data-race
// sides: pocl intel
// steps: floats:100000 run:k:100000:auto:b0,i100000 read:0
kernel void k(global float *a, int n)
{
	int i = get_global_id(0);
	if (i > 0 && i < n - 1)
		a[i] = (a[i - 1] + a[i + 1]) / 2; // <-
}
