// All work-items store one value, and some test it first.
// cause: none
// steps: zeros:2 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *found, global const float *in)
{
	found[0] = 1;
	if (in[get_global_id(0)] > 1 && !found[1])
		found[1] = 1;
}
