/* Long runs over buffers of several sizes, and the ways in which one can change unannounced. */
#include <unistd.h>

#include "tests/programs/support/support.h"

#define LARGE (MIB(2) / sizeof(cl_uint))

static const char source[] = TUNABLE(
	kernel void blend(global const uint *a, global uint *b, uint size, uint salt) {
		size_t i = get_global_id(0);
		b[i] = b[i] * FACTOR + a[(i * 7 + salt) % size] * 2654435761u + salt;
	} kernel void locate(global uint *a, global ulong *address) {
		*address = (ulong)a;
	} kernel void stray(global ulong *address) { ((global uint *)*address)[5] = 77; });

struct buffer {
	cl_mem memory;
	cl_uint count;
};

static cl_program program;
static cl_kernel mixer;
static unsigned seed;

static size_t below(size_t limit)
{
	return (size_t)rand_r(&seed) % limit;
}

static void prepare(void)
{
	program = build(new_program(source), "");
	mixer = CREATE(clCreateKernel, program, "blend");
}

static struct buffer buffer_of(cl_mem_flags flags, size_t count)
{
	return (struct buffer){new_buffer(flags, count, rand_r(&seed)), count};
}

/* With one work-group size, since PoCL compiles a kernel anew for each. */
static cl_int mix(struct buffer from, struct buffer to, size_t items, size_t group)
{
	SET_ARG(mixer, 0, from.memory);
	SET_ARG(mixer, 1, to.memory);
	SET_ARG(mixer, 2, from.count);
	SET_ARG(mixer, 3, (cl_uint)rand_r(&seed));
	items = items / 64 * 64;
	return clEnqueueNDRangeKernel(cl.queue, mixer, 1, NULL, &items, &group, 0, NULL, NULL);
}

static void transfer(struct buffer from, struct buffer to)
{
	size_t most = MIN(from.count, to.count) * sizeof(cl_uint);
	size_t size = below(2) ? most : (below(most / 4) + 1) * 4;
	size_t offset = below(2) ? 0 : below((most - size) / 4 + 1) * 4;
	cl_uint *data = malloc(size), pattern = rand_r(&seed);

	count_from(data, size / 4, pattern);
	switch (below(4)) {
	case 0:
		CHECK(clEnqueueWriteBuffer(cl.queue, to.memory, CL_TRUE, offset, size, data, 0,
					   NULL, NULL));
		break;
	case 1:
		CHECK(clEnqueueCopyBuffer(cl.queue, from.memory, to.memory, 0, offset, size, 0,
					  NULL, NULL));
		break;
	case 2:
		CHECK(clEnqueueFillBuffer(cl.queue, to.memory, &pattern, 4, offset, size, 0, NULL,
					  NULL));
		break;
	default:
		CHECK(clEnqueueReadBuffer(cl.queue, to.memory, CL_TRUE, offset, size, data, 0, NULL,
					  NULL));
		print_bytes("read", data, size);
	}
	free(data);
}

static void edit_mapped(struct buffer buffer)
{
	cl_uint *data = CREATE(clEnqueueMapBuffer, cl.queue, buffer.memory, CL_TRUE, CL_MAP_WRITE,
			       0, buffer.count * sizeof *data, 0, NULL, NULL);

	data[below(buffer.count)]++;
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer.memory, data, 0, NULL, NULL));
}

/* SEED STEPS: launches, mostly on the pair of the step before, and all manner of transfers. */
static void at_random(void)
{
	seed = strtoul(operands[0], NULL, 10);
	prepare();

	struct buffer parent = buffer_of(0, LARGE / 2);
	struct buffer all[] = {
		buffer_of(0, 1024),	 buffer_of(0, 25001),
		buffer_of(0, LARGE),	 buffer_of(0, LARGE + 5),
		buffer_of(0, LARGE / 4), {sub_buffer(parent.memory, KIB(4), KIB(400)), KIB(100)},
	};
	size_t from = 2, to = 3;
	for (long steps = strtol(operands[1], NULL, 10); steps; steps--) {
		size_t choice = below(40);

		if (choice < 12) {
			from = below(COUNT_OF(all));
			to = (from + 1 + below(COUNT_OF(all) - 1)) % COUNT_OF(all);
		}
		if (choice < 4)
			transfer(all[from], all[to]);
		else if (choice == 4)
			edit_mapped(all[4]);
		else if (choice == 5)
			CHECK(mix(all[0], parent, KIB(40), 64));
		else if (choice == 6)
			printf("refused: %d\n",
			       mix(all[from], all[to], 64, 1u << 20) != CL_SUCCESS);
		else
			CHECK(mix(all[from], all[to], 64 + below(MIN(all[to].count, KIB(60)) - 64),
				  64));
	}
	for (size_t i = 0; i < COUNT_OF(all); i++)
		print_buffer("result", all[i].memory);
}

/* Enough launches for the shim to have set up all that it may. */
static void warm_up(struct buffer table, struct buffer result)
{
	for (int i = 0; i < 40; i++)
		CHECK(mix(table, result, 64, 64));
}

/* LAUNCHES [out-of-order|hidden]: a large table is only read, and a large result barely changes. */
static void sparse(void)
{
	bool is_hidden = operands[1] && strcmp(operands[1], "hidden") == 0;

	if (operands[1] && !is_hidden)
		cl.queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	prepare();

	struct buffer table = buffer_of(is_hidden ? CL_MEM_HOST_NO_ACCESS : 0, LARGE + 3);
	struct buffer result = buffer_of(0, LARGE);
	for (long left = strtol(operands[0], NULL, 10); left; left--) {
		CHECK(mix(table, result, 64, 64));
		if (operands[1])
			CHECK(clFinish(cl.queue));
	}
	print_buffer("result", result.memory);
	CHECK(clReleaseCommandQueue(cl.queue));
}

/* Each launch changes one pixel of a large image. */
static void picture(void)
{
	static const char paint[] =
		TUNABLE(kernel void paint(write_only image2d_t image, int step) {
			write_imageui(image, (int2)(step, step * 13), (uint4)(step * FACTOR));
		});
	cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
	cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 1001, 800};
	cl_uint *pixels = malloc(shape.image_width * shape.image_height * sizeof *pixels);
	cl_kernel kernel = new_kernel(paint, "paint", "");

	count_from(pixels, shape.image_width * shape.image_height, 0);
	SET_ARG(kernel, 0,
		CREATE(clCreateImage, cl.context, CL_MEM_COPY_HOST_PTR, &format, &shape, pixels));
	free(pixels);
	for (cl_int step = 0; step < 60; step++) {
		SET_ARG(kernel, 1, step);
		launch(kernel, 1);
	}
	CHECK(clFinish(cl.queue));
}

/* Each step's result is copied back to where the next reads it. */
static void copy_back(void)
{
	prepare();

	struct buffer old = buffer_of(0, KIB(64) + 64), new = buffer_of(0, KIB(64) + 64);
	for (int i = 0; i < 10; i++) {
		CHECK(mix(old, new, new.count, 64));
		CHECK(clEnqueueCopyBuffer(cl.queue, new.memory, old.memory, 0, 0,
					  new.count * sizeof(cl_uint), 0, NULL, NULL));
	}
	CHECK(clFinish(cl.queue));
}

/* Between two launches, a kernel that is not given the table writes to it. */
static void strayed_into(void)
{
	prepare();

	struct buffer table = buffer_of(0, LARGE), result = buffer_of(0, ITEMS);
	cl_kernel locate = CREATE(clCreateKernel, program, "locate");
	cl_kernel stray = CREATE(clCreateKernel, program, "stray");
	cl_mem address = new_buffer(0, 2, 0);
	SET_ARG(locate, 0, table.memory);
	SET_ARG(locate, 1, address);
	SET_ARG(stray, 0, address);
	launch(locate, 1);
	launch(stray, 1);
	CHECK(clEnqueueFillBuffer(cl.queue, table.memory, &seed, 4, 0, 64, 0, NULL, NULL));
	warm_up(table, result);
	launch(stray, 1);
	CHECK(mix(table, result, ITEMS, 64));
	print_buffer("table", table.memory);
}

/* Between two launches, the host writes through a mapping that it has ended. */
static void stale_mapping(void)
{
	prepare();

	struct buffer table = buffer_of(0, ITEMS), result = buffer_of(0, ITEMS);
	cl_uint *data = CREATE(clEnqueueMapBuffer, cl.queue, table.memory, CL_TRUE, CL_MAP_READ, 0,
			       BYTES, 0, NULL, NULL);
	CHECK(clEnqueueUnmapMemObject(cl.queue, table.memory, data, 0, NULL, NULL));
	CHECK(mix(table, result, ITEMS, 64));
	CHECK(clFinish(cl.queue));
	data[5] = 77;
	CHECK(mix(table, result, ITEMS, 64));
	print_buffer("table", table.memory);
}

/* [exit]: launches that nothing waits for; then exit(), or silence until it is killed. */
static void abandoned(void)
{
	prepare();
	warm_up(buffer_of(0, ITEMS), buffer_of(0, ITEMS));
	CHECK(clFlush(cl.queue));
	if (operands[0])
		return;
	puts("launched");
	fflush(stdout);
	pause();
}

static struct buffer zeros(size_t size)
{
	cl_mem memory = CREATE(clCreateBuffer, cl.context, 0, size, NULL);

	CHECK(clEnqueueFillBuffer(cl.queue, memory, &(cl_uint){0}, 4, 0, size, 0, NULL, NULL));
	return (struct buffer){memory, size / sizeof(cl_uint)};
}

/* Launches that change both ends of a buffer of over 4 GiB. */
static void huge(void)
{
	size_t size = GIB(4) + MIB(1) + 12, offset = size / sizeof(cl_uint) - ITEMS, items = ITEMS;
	cl_uint end[ITEMS];

	require(DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= size, "buffers over 4 GiB");

	cl_mem memory = zeros(size).memory;
	cl_kernel kernel = advance_kernel(memory);
	launch(kernel, ITEMS);
	for (int i = 0; i < 2; i++)
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, &offset, &items, NULL, 0, NULL,
					     NULL));
	CHECK(clEnqueueReadBuffer(cl.queue, memory, CL_TRUE, size - BYTES, BYTES, end, 0, NULL,
				  NULL));
	printf("last: %u\n", end[ITEMS - 1]);
}

/* Takes all of a GPU's memory that it can get, in ever smaller buffers, and only then launches. */
static void crammed(void)
{
	prepare();

	struct buffer table = buffer_of(0, LARGE), result = buffer_of(0, LARGE);
	CHECK(mix(table, result, 64, 64));
	for (size_t size = GIB(4); size >= MIB(2);) {
		cl_mem filler = clCreateBuffer(cl.context, 0, size, NULL, NULL);

		if (!filler ||
		    clEnqueueFillBuffer(cl.queue, filler, &seed, 4, 0, 4, 0, NULL, NULL) ||
		    clFinish(cl.queue))
			size /= 2;
	}
	warm_up(table, result);
	print_buffer("result", result.memory);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"at-random", at_random},	{"sparse", sparse},
		{"picture", picture},		{"copy-back", copy_back},
		{"strayed-into", strayed_into}, {"stale-mapping", stale_mapping},
		{"abandoned", abandoned},	{"huge", huge},
		{"crammed", crammed},		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
