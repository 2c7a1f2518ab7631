// Some results are never written, and the host reads all.
// cause: unwritten-output
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	if (in[i] > 1) // <-
		out[i] = in[i];
}
