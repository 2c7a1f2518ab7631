// Counters are raised without atomics.
// cause: data-race
// verified: yes
// steps: zeros:8 count:256 run:k:256:64:b0,b1 read:0
kernel void k(global int *bins, global const int *in)
{
	int bin = in[get_global_id(0)] % 8;
	bins[bin] += 1; // <-
}
