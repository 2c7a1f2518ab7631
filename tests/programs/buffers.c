/* Buffers as the arguments of kernels. */
#include "tests/programs/support/support.h"

/* A multiple of every device's sub-buffer alignment, and at least as long as the usual buffer. */
static size_t stride(void)
{
	return MAX(DEVICE_INFO(cl_uint, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8, BYTES);
}

static void sub_buffers(void)
{
	cl_mem parent = new_buffer(0, stride(), 0);
	cl_kernel kernel = advance_kernel(sub_buffer(parent, stride(), BYTES));

	launch(kernel, ITEMS);
	SET_ARG(kernel, 0, parent);
	launch(kernel, stride());
	SET_ARG(kernel, 0, sub_buffer(parent, 3 * stride(), BYTES));
	launch(kernel, ITEMS);
	print_buffer("parent", parent);
}

static void released_parent(void)
{
	cl_mem parent = new_buffer(0, stride(), 0), part = sub_buffer(parent, stride(), BYTES);

	CHECK(clReleaseMemObject(parent));
	launch(advance_kernel(part), ITEMS);
	print_buffer("part", part);
}

/* The result shows whether b[0] is the same memory as a[shift]. */
static void launch_through(cl_mem a, cl_mem b, size_t shift)
{
	static const char source[] = TUNABLE(kernel void through(
		volatile global uint * a, volatile global uint * b, uint shift) {
		size_t i = get_global_id(0);
		a[i + shift] *= FACTOR;
		b[i] += 1000;
	});
	cl_kernel kernel = new_kernel(source, "through", NULL);

	SET_ARG(kernel, 0, a);
	SET_ARG(kernel, 1, b);
	SET_ARG(kernel, 2, (cl_uint)(shift / sizeof(cl_uint)));
	launch(kernel, ITEMS);
}

static void aliased(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	launch_through(buffer, buffer, 0);
	print_buffer("buffer", buffer);
}

static void overlapping(void)
{
	cl_mem parent = new_buffer(0, stride(), 0);
	cl_mem low = sub_buffer(parent, stride(), 2 * stride());
	cl_mem high = sub_buffer(parent, 2 * stride(), 2 * stride());

	/* Until the parent has been used, NVIDIA's driver keeps its sub-buffers apart. */
	print_buffer("parent", parent);
	launch_through(low, high, stride());
	launch_through(parent, high, 2 * stride());
	print_buffer("parent", parent);
}

static void disjoint(void)
{
	cl_mem parent = new_buffer(0, stride(), 0);

	launch_through(sub_buffer(parent, 3 * stride(), BYTES), sub_buffer(parent, 0, BYTES), 0);
	print_buffer("parent", parent);
}

static void null_and_local(void)
{
	static const char source[] = TUNABLE(
		kernel void mirror(global uint * a, local uint * tile, global const uint *extra) {
			size_t i = get_global_id(0), j = get_local_id(0);
			tile[j] = a[i] * FACTOR;
			barrier(CLK_LOCAL_MEM_FENCE);
			a[i] = tile[get_local_size(0) - 1 - j] + (extra ? extra[i] : 7);
		});
	cl_kernel kernel = new_kernel(source, "mirror", NULL);
	cl_mem buffer = new_buffer(0, ITEMS, 0), extra = new_buffer(0, ITEMS, 50), none = NULL;
	const cl_mem *extras[] = {&extra, NULL, &extra, &none};
	size_t items = ITEMS, group = 16;

	SET_ARG(kernel, 0, buffer);
	CHECK(clSetKernelArg(kernel, 1, group * sizeof(cl_uint), NULL));
	for (size_t i = 0; i < COUNT_OF(extras); i++) {
		CHECK(clSetKernelArg(kernel, 2, sizeof(cl_mem), extras[i]));
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items, &group, 0, NULL,
					     NULL));
	}
	print_buffer("mirrored", buffer);
}

/* A ulong that happens to equal a live handle is a number all the same. */
static void handle_as_value(void)
{
	static const char source[] = TUNABLE(kernel void same(global uint * a, ulong x, uint2 y) {
		a[get_global_id(0)] = (x == as_ulong(y)) + FACTOR;
	});
	cl_kernel kernel = new_kernel(source, "same", NULL);
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_ulong number = (uintptr_t)new_buffer(0, ITEMS, 1);

	SET_ARG(kernel, 0, buffer);
	SET_ARG(kernel, 1, number);
	SET_ARG(kernel, 2, number);
	launch(kernel, ITEMS);
	print_buffer("compared", buffer);
}

static void geometry(void)
{
	static const char source[] = TUNABLE(kernel void place(global uint * a) {
		size_t i = (get_global_id(2) * 8 + get_global_id(1)) * 8 + get_global_id(0);
		a[i] = get_group_id(0) + 10 * get_local_id(1) + 100 * get_work_dim() * FACTOR;
	});
	cl_kernel kernel = new_kernel(source, "place", NULL);
	cl_mem buffer = new_buffer(0, 512, 0);
	size_t offset[] = {1, 2, 3}, global[] = {6, 4, 2}, local[] = {3, 2, 1};

	SET_ARG(kernel, 0, buffer);
	for (cl_uint dimensions = 1; dimensions <= 3; dimensions++)
		CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, dimensions, offset, global, local, 0,
					     NULL, NULL));
	CHECK(clEnqueueTask(cl.queue, kernel, 0, NULL, NULL));
	print_buffer("placed", buffer);
}

static void host_pointer(void)
{
	static _Alignas(4096) cl_uint host[ITEMS];

	count_from(host, ITEMS, 0);
	cl_mem buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, BYTES, host);
	cl_kernel kernel = advance_kernel(buffer);

	for (int round = 0; round < 2; round++) {
		launch(kernel, ITEMS);
		cl_uint *mapped = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE,
					 CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL);
		printf("mapped in place: %d\n", mapped == host);
		print_bytes("host", host, BYTES);
		count_from(mapped, ITEMS, 500);
		CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, mapped, 0, NULL, NULL));
	}
	CHECK(clFinish(cl.queue));
}

static void hidden_from_host(void)
{
	static const cl_mem_flags flags[] = {CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_WRITE_ONLY,
					     CL_MEM_HOST_READ_ONLY};
	cl_kernel kernel = advance_kernel(NULL);
	cl_mem visible = new_buffer(0, ITEMS, 0);
	cl_uint word;

	for (size_t i = 0; i < COUNT_OF(flags); i++) {
		cl_mem buffer = new_buffer(flags[i], ITEMS, 0);

		SET_ARG(kernel, 0, buffer);
		launch(kernel, ITEMS);
		printf("flags %#lx, read gives %d\n",
		       (unsigned long)INFO(cl_mem_flags, clGetMemObjectInfo, buffer, CL_MEM_FLAGS),
		       clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
		CHECK(clEnqueueCopyBuffer(cl.queue, buffer, visible, 0, 0, BYTES, 0, NULL, NULL));
		print_buffer("copy", visible);
	}
}

/* The parent can be read, but not through the object that the kernel gets. */
static void hidden_sub_buffer(void)
{
	cl_mem parent = new_buffer(0, stride(), 0);
	cl_buffer_region region = {stride(), BYTES};

	launch(advance_kernel(CREATE(clCreateSubBuffer, parent, CL_MEM_HOST_NO_ACCESS,
				     CL_BUFFER_CREATE_TYPE_REGION, &region)),
	       ITEMS);
	print_buffer("parent", parent);
}

static void const_cast_away(void)
{
	static const char source[] = TUNABLE(kernel void cheat(global const uint *a) {
		((global uint *)a)[get_global_id(0)] = a[get_global_id(0)] * FACTOR + 1;
	});
	cl_kernel kernel = new_kernel(source, "cheat", NULL);
	cl_mem buffer = new_buffer(CL_MEM_READ_ONLY, ITEMS, 0);

	SET_ARG(kernel, 0, buffer);
	launch(kernel, ITEMS);
	launch(kernel, ITEMS);
	print_buffer("constant", buffer);
}

/*
 * Only the last byte changes. The sizes lie around those of a word, a chunk and a list of chunks.
 */
static void odd_sizes(void)
{
	static const char source[] =
		TUNABLE(kernel void tail(global uchar * a, uint size) { a[size - 1] += FACTOR; });
	static const cl_uint sizes[] = {1, 7, 65535, 65536, 65537, (16 << 20) + 3};
	cl_kernel kernel = new_kernel(source, "tail", NULL);

	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		cl_mem buffer = CREATE(clCreateBuffer, cl.context, 0, sizes[i], NULL);
		cl_uchar byte = 40;

		CHECK(clEnqueueFillBuffer(cl.queue, buffer, &byte, 1, 0, sizes[i], 0, NULL, NULL));
		SET_ARG(kernel, 0, buffer);
		SET_ARG(kernel, 1, sizes[i]);
		launch(kernel, 1);
		CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, sizes[i] - 1, 1, &byte, 0,
					  NULL, NULL));
		printf("byte %u is %u\n", sizes[i], byte);
		CHECK(clReleaseMemObject(buffer));
	}
}

static void with_properties(void)
{
	require(platform_version() >= 300, "OpenCL 3.0");

	cl_uint values[ITEMS];
	count_from(values, ITEMS, 0);
	cl_mem buffer = CREATE(clCreateBufferWithProperties, cl.context, NULL, CL_MEM_COPY_HOST_PTR,
			       BYTES, values);
	cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};

	cl.queue = CREATE(clCreateCommandQueueWithProperties, cl.context, cl.device, properties);
	launch(advance_kernel(buffer), ITEMS);
	print_buffer("advanced", buffer);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"sub-buffers", sub_buffers},
		{"released-parent", released_parent},
		{"aliased", aliased},
		{"overlapping", overlapping},
		{"disjoint", disjoint},
		{"null-and-local", null_and_local},
		{"handle-as-value", handle_as_value},
		{"geometry", geometry},
		{"host-pointer", host_pointer},
		{"hidden-from-host", hidden_from_host},
		{"hidden-sub-buffer", hidden_sub_buffer},
		{"const-cast-away", const_cast_away},
		{"odd-sizes", odd_sizes},
		{"with-properties", with_properties},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
