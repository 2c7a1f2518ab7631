// A list is filled in the order of arrival.
// cause: execution-order
// steps: empty:256 zeros:1 floats:256 run:k:256:64:b0,b1,b2 read:1 read:0
kernel void k(global float *list, global int *length, global const float *in)
{
	float x = in[get_global_id(0)];
	if (x > 1)
		list[atomic_inc(length)] = x; // <-
}
