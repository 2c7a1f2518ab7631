// Work-items add floats to shared sums.
// cause: data-race
// sides: oclgrind
// says: without an atomic function
// verified: yes
// steps: zeros:8 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *sums, global const float *in)
{
	int i = get_global_id(0);
	sums[i % 8] = sums[i % 8] + in[i]; // <-
}
