// Rays that miss get a marker, chosen by a NaN. Infinite slopes are stored, and absorbed later.
// cause: none
// sides: pocl
// steps: zeros:256 floats:256 zeros:256 zeros:256 run:slope:256:64:b2,b1 run:hit:256:64:b0,b1,b2 run:shade:256:64:b3,b0 read:0 read:3
constant float FAR = INFINITY;

kernel void slope(global float *out, global const float *in)
{
	out[get_global_id(0)] = 1 / floor(in[get_global_id(0)]);
}

kernel void hit(global float *out, global const float *in, global const float *slopes)
{
	int i = get_global_id(0);
	float t = 1 + sqrt(in[i] - 1.2f);

	out[i] = t > 0 ? t + fmin(slopes[i], 2) : FAR;
}

kernel void shade(global float *out, global const float *depth)
{
	int i = get_global_id(0);
	float light = log(depth[i] - 3.5f);

	out[i] = light < 9 ? light : NAN;
}
