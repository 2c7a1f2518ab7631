#include "tests/programs/support/racing.h"

#include <stdatomic.h>

static const char source[] = SOURCE(
	kernel void produce(global uint *out, uint first) {
		out[get_global_id(0)] = first + get_global_id(0);
	}

	kernel void consume(global const uint *in, global uint *out) {
		out[get_global_id(0)] = 2 * in[get_global_id(0)] + 1;
	});

bool ordered;
static cl_command_queue second_queue;
cl_uint host[ITEMS];

/* Made on demand, since an application with one queue is checked in another way. */
cl_command_queue other(void)
{
	if (!second_queue)
		second_queue = new_queue(0);
	return second_queue;
}

static cl_kernel kernel_named(const char *name)
{
	static cl_program program;

	if (!program)
		program = build(new_program(source), NULL);
	return CREATE(clCreateKernel, program, name);
}

static cl_event enqueue(cl_command_queue queue, cl_kernel kernel, size_t first, size_t items,
			cl_event after)
{
	cl_event event;

	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, &first, &items, &(size_t){16}, after != NULL,
				     after ? &after : NULL, &event));
	return event;
}

cl_event produce_part(cl_command_queue queue, cl_mem out, size_t first, size_t items,
		      cl_event after)
{
	static atomic_uint calls;
	cl_kernel kernel = kernel_named("produce");

	SET_ARG(kernel, 0, out);
	SET_ARG(kernel, 1, (cl_uint)(1000 * ++calls));
	return enqueue(queue, kernel, first, items, after);
}

cl_event produce(cl_command_queue queue, cl_mem out, cl_event after)
{
	return produce_part(queue, out, 0, ITEMS, after);
}

cl_mem fresh(void)
{
	return new_buffer(0, ITEMS, 0);
}

cl_event consume(cl_command_queue queue, cl_mem in, cl_event after)
{
	cl_kernel kernel = kernel_named("consume");

	SET_ARG(kernel, 0, in);
	SET_ARG(kernel, 1, fresh());
	return enqueue(queue, kernel, 0, ITEMS, after);
}

cl_event upload_from(cl_command_queue queue, cl_mem buffer, const void *data, size_t size)
{
	cl_event event;

	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, size, data, 0, NULL, &event));
	return event;
}

cl_event upload(cl_command_queue queue, cl_mem buffer)
{
	return upload_from(queue, buffer, host, BYTES);
}

void download(cl_command_queue queue, cl_mem buffer)
{
	cl_uint values[ITEMS];

	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
}

cl_event if_ordered(cl_event event)
{
	return ordered ? event : NULL;
}

void finish_queues(void)
{
	CHECK(clFinish(cl.queue));
	if (second_queue)
		CHECK(clFinish(second_queue));
}
