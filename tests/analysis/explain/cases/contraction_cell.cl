// A last place chooses another entry of a table.
// cause: contraction
// sides: pocl>oclgrind intel>pocl
// verified: yes
kernel void k(global float *out, global const float *in)
{
	int i = get_global_id(0);
	float x = in[i], y = in[255 - i];
	float position = mad(x, y, -0.25f); // <-
	int cell = position * 0x1p23f;
	out[i] = in[cell & 255];
}
