// The stray read is in an included function.
// cause: out-of-bounds
// steps: empty:256 floats:256 pad:1 run:k:256:64:b0,b1 read:0
// place: neighbour.h:3
#include "neighbour.h"

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = right_of(in, i);
}
