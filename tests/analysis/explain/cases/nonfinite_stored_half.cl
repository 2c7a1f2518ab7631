// A product that fits a float is stored as a half.
// cause: non-finite
// sides: pocl
// steps: zeros:512 floats:256 run:k:256:64:b0,b1 read:0
// verified: yes
// says: too large for a half
kernel void k(global half *out, global const float *in)
{
	int i = get_global_id(0);
	float4 energy = in[i] * (float4)(1, 400, 40000, 4);

	vstore_half4(energy, i, out); // <-
}
