// A search finds nothing, which the host can tell from the count that it reads too.
// cause: none
// sides: pocl
// steps: empty:1 empty:1 floats:256 run:clear:1:1:b1 run:k:256:64:b0,b1,b2 read:1 read:0
kernel void clear(global int *count)
{
	*count = 0;
}

kernel void k(global int *found, global int *count, global const float *in)
{
	int i = get_global_id(0);
	if (in[i] > 1e9f && atomic_inc(count) == 0)
		*found = i;
}
