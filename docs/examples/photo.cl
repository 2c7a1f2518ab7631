kernel void to_grey(global const float4 *colour, global float *grey)
{
	size_t i = get_global_id(0);
	grey[i] = 0.299f * colour[i].x + 0.587f * colour[i].y + 0.114f * colour[i].z;
}

kernel void stretch(global float *grey)
{
	size_t i = get_global_id(0);
	grey[i] = mad(grey[i], 0.9f, 0.05f);
}

kernel void brighten(global float *grey)
{
	size_t i = get_global_id(0);
	grey[i] = pow(grey[i], 0.625f);
}
