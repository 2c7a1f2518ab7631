/* Each scenario changes a buffer between two launches, in one of the ways that the host can. */
#include "tests/programs/support/support.h"

static cl_mem buffer;
static cl_kernel kernel;

static void first_launch(void)
{
	buffer = new_buffer(0, ITEMS, 0);
	kernel = advance_kernel(buffer);
	launch(kernel, ITEMS);
}

static void second_launch(cl_event transfer)
{
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
	/* rusticl may call a command complete only after later ones. */
	wait_for(transfer);
	print_event("transfer", transfer);
}

static void written(void)
{
	cl_uint values[16], back[16];
	cl_event event;

	first_launch();
	count_from(values, 16, 1000);
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 40, 64, values, 0, NULL, &event));
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 8, 64, back, 0, NULL, NULL));
	second_launch(event);
	print_bytes("read back", back, sizeof back);
}

static void mapped(void)
{
	cl_event event;

	first_launch();
	cl_uint *values = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_FALSE,
				 CL_MAP_WRITE_INVALIDATE_REGION, 40, 64, 0, NULL, &event);
	wait_for(event);
	print_event("map", event);
	printf("maps: %u\n", INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT));
	count_from(values, 16, 1000);
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, values, 0, NULL, &event));
	second_launch(event);
}

/* Two maps of one buffer are open at once, and are closed in the order of their opening. */
static void mapped_twice(void)
{
	cl_uint *parts[2];
	cl_event event;

	first_launch();
	for (size_t i = 0; i < 2; i++)
		parts[i] = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, CL_MAP_WRITE,
				  40 + 32 * i, 32, 0, NULL, NULL);
	for (cl_uint i = 0; i < 2; i++) {
		count_from(parts[i], 8, 1000 + 8 * i);
		CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, parts[i], 0, NULL, &event));
	}
	second_launch(event);
}

static void filled(void)
{
	cl_uint pattern[] = {1000, 1001};
	cl_event event;

	first_launch();
	CHECK(clEnqueueFillBuffer(cl.queue, buffer, pattern, 8, 40, 64, 0, NULL, &event));
	/* The pattern is the application's again as soon as the call returns. */
	count_from(pattern, 2, 0);
	second_launch(event);
}

static void copied(void)
{
	cl_event event;

	first_launch();
	CHECK(clEnqueueCopyBuffer(cl.queue, new_buffer(0, ITEMS, 998), buffer, 8, 40, 64, 0, NULL,
				  &event));
	second_launch(event);
}

/*
 * The buffer is 4 slices of 8 rows of 8 words, and the other side 4 of 4 of 4. A box of 2 by 2 by 2
 * words goes from (1, 1, 1) there to (2, 1, 1) here.
 */
static const size_t here[] = {8, 1, 1}, there[] = {4, 1, 1}, box[] = {8, 2, 2};

static void written_rectangle(void)
{
	cl_uint values[64], back[64] = {0};
	cl_event event;

	first_launch();
	count_from(values, 64, 1000);
	CHECK(clEnqueueWriteBufferRect(cl.queue, buffer, CL_TRUE, here, there, box, 32, 256, 16, 64,
				       values, 0, NULL, &event));
	/* Pitches of 0 mean that the rows are packed. */
	CHECK(clEnqueueReadBufferRect(cl.queue, buffer, CL_FALSE, here, there, box, 32, 256, 0, 0,
				      back, 0, NULL, NULL));
	second_launch(event);
	print_bytes("read back", back, sizeof back);
}

static void copied_rectangle(void)
{
	cl_event event;

	first_launch();
	CHECK(clEnqueueCopyBufferRect(cl.queue, new_buffer(0, 64, 1000), buffer, there, here, box,
				      16, 64, 32, 256, 0, NULL, &event));
	second_launch(event);
}

static void migrated(void)
{
	cl_event event;

	first_launch();
	CHECK(clEnqueueMigrateMemObjects(cl.queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL,
					 &event));
	second_launch(event);
}

static void CL_CALLBACK overwrite(void *arguments)
{
	count_from(*(cl_uint **)arguments + 10, 16, 1000);
}

static void native_kernel(void)
{
	require(DEVICE_INFO(cl_device_exec_capabilities, CL_DEVICE_EXECUTION_CAPABILITIES) &
			CL_EXEC_NATIVE_KERNEL,
		"native kernels");
	first_launch();

	cl_mem arguments = buffer;
	const void *place = &arguments;
	cl_event event;

	CHECK(clEnqueueNativeKernel(cl.queue, overwrite, &arguments, sizeof arguments, 1, &buffer,
				    &place, 0, NULL, &event));
	second_launch(event);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"written", written},
		{"mapped", mapped},
		{"mapped-twice", mapped_twice},
		{"filled", filled},
		{"copied", copied},
		{"written-rectangle", written_rectangle},
		{"copied-rectangle", copied_rectangle},
		{"migrated", migrated},
		{"native-kernel", native_kernel},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
