// The buffer has the right type, and half of the elements.
// cause: out-of-bounds
// sides: pocl
// verified: yes
// steps: empty:512 doubles:256 pad:1 run:k:256:64:b0,b1 read:0
kernel void k(global double *out, global const double *in)
{
	out[get_global_id(0)] = in[get_global_id(0)]; // <-
}
