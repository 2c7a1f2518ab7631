// Each work-item adds up one block of 8 by 8 pixels.
kernel void add_blocks(global const float *pixels, int width, global float *sums)
{
	int block = get_global_id(0), across = width / 8;
	int left = block % across * 8, top = block / across * 8;
	float sum = 0;

	for (int y = top; y < top + 8; y++)
		for (int x = left; x < left + 8; x++)
			sum += pixels[y * (width - 1) + x];
	sums[block] = sum;
}
