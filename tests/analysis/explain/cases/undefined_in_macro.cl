// A macro casts a float that is too large; the patch goes into its definition.
// cause: undefined-operation
// sides: pocl
// steps: empty:256 count:256 run:k:256:64:b0,b1 read:0
// verified: yes
#define SCALE 65536.0f
#define TO_INT(x) ((int)((x) * SCALE))
kernel void k(global int *out, global const int *in)
{
	int i = get_global_id(0);
	out[i] = TO_INT(in[i] * 1e4f); // <-
}
