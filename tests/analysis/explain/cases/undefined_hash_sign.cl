// The optimiser takes a hash's product for positive; the other overflow is harmless.
// cause: undefined-operation
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
// options: --add-flags -cl-opt-disable
// verified: yes
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	int seed = in[i] * 1103515245;
	int cell = (in[i] & 255) * 73856093; // <-
	out[i] = (seed & 255) ^ (cell < 0) ^ (cell & 2);
}
