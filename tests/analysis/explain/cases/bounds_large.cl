// The last row of a large picture reads the next one.
// cause: out-of-bounds
// sides: pocl intel
// steps: empty:262144 floats:262144 pad:1 run:k:512x512:16x4:b0,b1 read:0
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(1) * 512 + get_global_id(0);
	float below = in[i + 512]; // <-
	out[i] = below - in[i];
}
