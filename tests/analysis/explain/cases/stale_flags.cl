// The binary was built for another value than it is loaded with.
// cause: stale-binary
// build: -DGAIN=2
// steps: reload:-DGAIN=3 empty:256 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	out[i] = GAIN * in[i];
}
