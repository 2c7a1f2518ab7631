// The buffers are too large for Oclgrind's check for races.
// cause: data-race
// sides: pocl
// verified: yes
// steps: empty:4194304 floats:4194304 run:k:4194304:64:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	local float tile[64];
	int i = get_global_id(0), l = get_local_id(0);
	tile[l] = in[i];
	out[i] = tile[63 - l]; // <-
}
