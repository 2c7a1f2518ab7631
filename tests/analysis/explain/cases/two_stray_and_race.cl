// A stencil works in place, and also reads past the end.
// cause: out-of-bounds data-race
// steps: floats:256 pad:0 run:k:256:64:b0 read:0
// sides: oclgrind
kernel void k(global float *data)
{
	int i = get_global_id(0);
	data[i] = 0.5f * (data[i] + data[i + 1]); // <-
}
