/* Several queues, threads, contexts and devices. */
#include <pthread.h>

#include "tests/programs/support/support.h"

enum {
	THREADS = 8,
	QUEUES = 4,
	ROUNDS = 20
};

static cl_event write_after(cl_command_queue queue, cl_mem buffer, const cl_uint *values,
			    cl_event after)
{
	cl_event event;

	CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, values, after ? 1 : 0,
				   after ? &after : NULL, &event));
	return event;
}

/* Two chains of events, joined by a barrier; then a launch that follows a marker. */
static void out_of_order(void)
{
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	cl_mem buffers[] = {new_buffer(0, ITEMS, 9), new_buffer(0, ITEMS, 9)};
	cl_kernel kernel = advance_kernel(NULL);
	cl_uint values[ITEMS];
	cl_event event;

	count_from(values, ITEMS, 0);
	for (size_t i = 0; i < 2; i++) {
		SET_ARG(kernel, 0, buffers[i]);
		event = write_after(queue, buffers[i], values, NULL);
		launch_after(queue, kernel, ITEMS, launch_after(queue, kernel, ITEMS, event));
	}
	CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
	launch_after(queue, kernel, ITEMS, NULL);
	CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
	wait_for(launch_after(queue, kernel, ITEMS, event));
	print_event("marker", event);
	print_buffer("first", buffers[0]);
	print_buffer("second", buffers[1]);
}

static void alternating(void)
{
	cl_command_queue queues[] = {new_queue(0), new_queue(0)};
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_event last = NULL;

	for (size_t i = 0; i < 6; i++) {
		last = launch_after(queues[i % 2], kernel, ITEMS, last);
		CHECK(clFlush(queues[i % 2]));
	}
	wait_for(last);
	print_buffer("advanced", buffer);
}

/* The application's write follows the kernel, and knows of no snapshot that it should wait for. */
static void overwrite(cl_command_queue launching, cl_command_queue writing, bool gated)
{
	cl_mem buffer = new_buffer(0, MIB(1) / sizeof(cl_uint), 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_uint values[ITEMS];

	count_from(values, ITEMS, 0);
	for (int round = 0; round < ROUNDS; round++) {
		cl_event gate = gated ? CREATE(clCreateUserEvent, cl.context) : NULL;
		cl_event done = launch_after(launching, kernel, ITEMS, gate);
		cl_event written = round % 2 ? write_after(writing, buffer, values, done) : NULL;

		if (gate)
			CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		wait_for(done);
		wait_for(written ? written : write_after(writing, buffer, values, NULL));
	}
	print_buffer("overwritten", buffer);
}

static void overwritten_out_of_order(void)
{
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

	overwrite(queue, queue, operands[0]);
}

static void overwritten_from_another_queue(void)
{
	overwrite(new_queue(0), new_queue(0), operands[0]);
}

struct worker {
	pthread_t thread;
	cl_command_queue queue;
	cl_kernel kernel;
	size_t offset;
};

static void *work(void *argument)
{
	const struct worker *worker = argument;
	size_t items = ITEMS;

	for (int round = 0; round < ROUNDS; round++) {
		cl_event event;

		CHECK(clEnqueueNDRangeKernel(worker->queue, worker->kernel, 1, &worker->offset,
					     &items, NULL, 0, NULL, &event));
		if (round % 4 == 3)
			wait_for(event);
		CHECK(clReleaseEvent(event));
	}
	return NULL;
}

static void run_workers(struct worker *workers, size_t count)
{
	/* PoCL can abort if several threads make a kernel's first launch at once. */
	CHECK(clEnqueueNDRangeKernel(workers->queue, workers->kernel, 1, &workers->offset,
				     &(size_t){ITEMS}, NULL, 0, NULL, NULL));
	CHECK(clFinish(workers->queue));
	for (size_t i = 0; i < count; i++)
		pthread_create(&workers[i].thread, NULL, work, &workers[i]);
	for (size_t i = 0; i < count; i++)
		pthread_join(workers[i].thread, NULL);
}

static void threads(void)
{
	cl_program program = build(new_program(advance_source), NULL);
	struct worker workers[THREADS] = {0};
	cl_mem buffers[THREADS];

	for (cl_uint i = 0; i < THREADS; i++) {
		workers[i].queue = i < QUEUES ? new_queue(0) : workers[i - QUEUES].queue;
		workers[i].kernel = CREATE(clCreateKernel, program, "advance");
		buffers[i] = new_buffer(0, ITEMS, 1000 * i);
		SET_ARG(workers[i].kernel, 0, buffers[i]);
	}
	run_workers(workers, THREADS);
	for (size_t i = 0; i < THREADS; i++)
		print_buffer("thread", buffers[i]);
}

/* Each thread's snapshots cover the half that the other is writing. */
static void halves(void)
{
	cl_mem buffer = new_buffer(0, 3 * ITEMS, 0);
	struct worker workers[2];

	for (size_t i = 0; i < 2; i++)
		workers[i] = (struct worker){.queue = new_queue(0),
					     .kernel = advance_kernel(buffer),
					     .offset = (i + 1) * ITEMS};
	run_workers(workers, 2);
	print_buffer("halves", buffer);
}

static void contexts(void)
{
	struct opencl sides[2];
	cl_kernel kernels[2];
	cl_mem buffers[2];

	for (cl_uint i = 0; i < 2; i++) {
		open_device();
		sides[i] = cl;
		buffers[i] = new_buffer(0, ITEMS, 1000 * i);
		kernels[i] = advance_kernel(buffers[i]);
	}
	for (size_t i = 0; i < 4; i++) {
		cl = sides[i % 2];
		launch(kernels[i % 2], ITEMS);
		print_buffer("context", buffers[i % 2]);
	}
}

/* One program serves both devices, and one buffer goes back and forth. */
static void share_between(const cl_device_id *devices)
{
	cl.context = CREATE(clCreateContext, NULL, 2, devices, NULL, NULL);

	cl_program program = new_program(advance_source);
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	CHECK(clBuildProgram(program, 2, devices, NULL, NULL, NULL));
	cl_kernel kernel = CREATE(clCreateKernel, program, "advance");
	SET_ARG(kernel, 0, buffer);
	for (size_t i = 0; i < 4; i++) {
		cl.device = devices[i % 2];
		cl.queue = new_queue(0);
		launch(kernel, ITEMS);
		print_buffer("device", buffer);
	}
}

static void two_devices(void)
{
	cl_device_id devices[2];
	cl_uint count;

	CHECK(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, 2, devices, &count));
	require(count >= 2, "a sibling");
	share_between(devices);
}

static void sub_devices(void)
{
	cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
	cl_device_id devices[1024];

	require(DEVICE_INFO(cl_uint, CL_DEVICE_PARTITION_MAX_SUB_DEVICES) >= 2, "sub-devices");
	CHECK(clCreateSubDevices(cl.device, equally, COUNT_OF(devices), devices, NULL));
	share_between(devices);
}

/* A context made from a type, and a queue that is released with its launch unfinished. */
static void released_queue(void)
{
	cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
					      (cl_context_properties)cl.platform, 0};

	cl.context = CREATE(clCreateContextFromType, properties,
			    DEVICE_INFO(cl_device_type, CL_DEVICE_TYPE), NULL, NULL);
	cl.queue = new_queue(0);

	cl_command_queue queue = new_queue(0);
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_event done = launch_after(queue, advance_kernel(buffer), ITEMS, NULL);

	CHECK(clReleaseCommandQueue(queue));
	wait_for(done);
	print_buffer("advanced", buffer);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"out-of-order", out_of_order},
		{"alternating", alternating},
		{"overwritten-out-of-order", overwritten_out_of_order},
		{"overwritten-from-another-queue", overwritten_from_another_queue},
		{"threads", threads},
		{"halves", halves},
		{"contexts", contexts},
		{"two-devices", two_devices},
		{"sub-devices", sub_devices},
		{"released-queue", released_queue},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
