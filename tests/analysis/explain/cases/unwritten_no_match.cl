// A search finds nothing, and the host reads an answer that it never preset.
// cause: unwritten-output
// sides: pocl
// steps: empty:1 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *found, global const float *in)
{
	int i = get_global_id(0);
	if (in[i] > 1e9f) // <-
		*found = i;
}
