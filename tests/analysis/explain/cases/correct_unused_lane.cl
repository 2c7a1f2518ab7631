// Points are kept in float4, whose fourth lane is 0 / 0 and unused.
// cause: none
// sides: pocl
// steps: zeros:1024 floats:256 run:k:256:64:b0,b1 read:0
kernel void k(global float4 *out, global const float *in)
{
	float x = in[get_global_id(0)];

	out[get_global_id(0)] = (float4)(1, 2, 3, 0) / (float4)(x, x, x, 0);
}
