/*
 * Adds up each block of 8 by 8 pixels of a frame: on the device in floats, and on the host in
 * integers. The host's sums go to host.txt. The kernel of blocks.cl has a mistake.
 *
 * Usage: blocks [KERNEL, by default blocks.cl [LARGEST PIXEL, by default 50000]]
 */
#include "example.h"

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	SIDE = 8,
	BLOCKS = WIDTH / SIDE * (HEIGHT / SIDE),
	SMALLEST = 100
};

static float pixels[HEIGHT][WIDTH], device_sums[BLOCKS];
static long host_sums[BLOCKS];

static void make_frame(long largest)
{
	for (int y = 0; y < HEIGHT; y++) {
		for (int x = 0; x < WIDTH; x++) {
			long pixel = SMALLEST + (long)(next_random() * (float)(largest - SMALLEST));

			pixels[y][x] = (float)pixel;
			host_sums[y / SIDE * (WIDTH / SIDE) + x / SIDE] += pixel;
		}
	}
}

static void save_host_sums(const char *path)
{
	FILE *file = fopen(path, "w");

	for (int i = 0; file && i < BLOCKS; i++)
		fprintf(file, "%ld\n", host_sums[i]);
	if (!file || fclose(file) != 0) {
		perror(path);
		exit(1);
	}
}

int main(int argc, char **argv)
{
	const cl_int width = WIDTH;
	struct example example = open_example(read_source(argc > 1 ? argv[1] : "blocks.cl"), "");
	int differing = 0;

	make_frame(argc > 2 ? strtol(argv[2], NULL, 10) : 50000);
	save_host_sums("host.txt");

	cl_mem frame = make_buffer(&example, sizeof pixels, pixels);
	cl_mem sums = make_buffer(&example, sizeof device_sums, device_sums);

	launch(&example, "add_blocks", BLOCKS,
	       (struct kernel_arg[]){
		       {sizeof frame, &frame}, {sizeof width, &width}, {sizeof sums, &sums}, {0}});
	read_buffer(&example, sums, sizeof device_sums, device_sums);
	for (int i = 0; i < BLOCKS; i++)
		differing += device_sums[i] != (float)host_sums[i];
	printf("%d of %d sums differ from the host's\n", differing, BLOCKS);

	clReleaseMemObject(frame);
	clReleaseMemObject(sums);
	close_example(&example);
	return 0;
}
