// The range is rounded down to whole work-groups.
// cause: unwritten-output
// sides: pocl
// verified: yes
// steps: empty:250 floats:250 run:k:192:64:b0,b1,i250 read:0
kernel void k(global float *out, global const float *in, int n)
{
	int i = get_global_id(0);
	if (i < n)
		out[i] = in[i]; // <-
}
