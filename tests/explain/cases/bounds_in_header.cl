// The stray read is in an included function.
// cause: out-of-bounds
// place: neighbour.h:3
#include "neighbour.h"

kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = right_of(in, i);
}
