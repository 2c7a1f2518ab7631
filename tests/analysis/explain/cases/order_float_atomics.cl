// Floats are added through compare-and-exchange.
// cause: execution-order
// steps: zeros:1 floats:2048 run:k:2048:64:b0,b1 read:0
kernel void k(global int *total, global const float *in)
{
	float term = in[get_global_id(0)];
	int seen, old = *total;
	do {
		seen = old;
		old = atomic_cmpxchg(total, seen, as_int(as_float(seen) + term)); // <-
	} while (old != seen);
}
