// Padding of structs and of 3-vectors is copied, and never written.
// cause: none
// steps: empty:512 floats:64 run:k:64:16:b0,b1 read:0
struct body {
	char kind;
	float3 place;
};

kernel void k(global struct body *out, global const float *in)
{
	int i = get_global_id(0);
	struct body own;
	own.kind = i;
	own.place = (float3)(in[i], 1, 2);
	out[i] = own;
}
