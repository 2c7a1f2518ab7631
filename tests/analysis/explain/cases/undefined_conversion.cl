// A float is converted to an integer that cannot hold it.
// cause: undefined-operation
// sides: pocl>oclgrind
kernel void k(global int *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = (int)(in[i] * 4e9f); // <-
}
