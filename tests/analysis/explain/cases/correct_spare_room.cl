// Garbage in spare room is computed with, and never read by the host.
// cause: none
// steps: empty:256 floats:256 empty:256 run:first:256:64:b0,b1,i200 run:k:256:64:b2,b0 read:2:200
kernel void first(global float *part, global const float *in, int n)
{
	if (get_global_id(0) < n)
		part[get_global_id(0)] = in[get_global_id(0)];
}

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = in[i] * 2;
}
