// The race on the flag is harmless; only the atomic counter moves the values.
// cause: execution-order
// sides: oclgrind
// steps: zeros:256 zeros:2 floats:256 run:k:256:64:b0,b1,b2 read:1 read:0
kernel void k(global float *list, global int *state, global const float *in)
{
	float x = in[get_global_id(0)];
	if (x > 1) {
		list[atomic_inc(state)] = x; // <-
		if (!state[1])
			state[1] = 1;
	}
}
