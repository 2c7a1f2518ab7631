/*
 * Takes a small picture through three steps, and prints a checksum of the result's bits.
 *
 * Usage: photo [KERNELS, by default photo.cl]
 */
#include "example.h"

enum {
	PIXELS = 32 * 32
};

int main(int argc, char **argv)
{
	struct example example = open_example(read_source(argc > 1 ? argv[1] : "photo.cl"), "");
	cl_float4 picture[PIXELS];
	cl_uint bits[PIXELS] = {0}, checksum = 0;

	for (int i = 0; i < PIXELS; i++)
		for (int channel = 0; channel < 4; channel++)
			picture[i].s[channel] = next_random();

	cl_mem colour = make_buffer(&example, sizeof picture, picture);
	cl_mem grey = make_buffer(&example, sizeof bits, bits);
	struct kernel_arg in_place[] = {{sizeof grey, &grey}, {0}};

	launch(&example, "to_grey", PIXELS,
	       (struct kernel_arg[]){{sizeof colour, &colour}, {sizeof grey, &grey}, {0}});
	launch(&example, "stretch", PIXELS, in_place);
	launch(&example, "brighten", PIXELS, in_place);
	read_buffer(&example, grey, sizeof bits, bits);
	for (int i = 0; i < PIXELS; i++)
		checksum = checksum * 31 + bits[i];
	printf("The picture's checksum is %08x\n", checksum);

	clReleaseMemObject(colour);
	clReleaseMemObject(grey);
	close_example(&example);
	return 0;
}
