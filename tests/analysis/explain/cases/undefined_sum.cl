// A sum outgrows its variable.
// cause: undefined-operation
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
// verified: yes
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	int sum = 0;
	for (int j = 0; j < i; j++)
		sum += in[j] * 100000; // <-
	out[i] = sum / 256;
}
