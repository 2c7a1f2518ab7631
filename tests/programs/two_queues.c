/* Buffers that pass from one queue to another while launches are under way. */
#include <pthread.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

#define LARGE (MIB(2) / sizeof(cl_uint))

/* STEPS [release]: a slow launch on one queue, and at once another on its buffer from a second. */
static void beside(void)
{
	static const char slow[] = SOURCE(kernel void slow(volatile global uint * a, int steps) {
		for (int i = 0; i < steps; i++)
			a[300]++;
	});
	cl_command_queue other = new_queue(0);
	cl_mem shared = new_buffer(0, 2 * ITEMS, 0);
	cl_kernel first = new_kernel(slow, "slow", ""), second = advance_kernel(shared);

	SET_ARG(first, 0, shared);
	SET_ARG(first, 1, (cl_int)strtol(operands[0], NULL, 10));
	cl_event done = launch_after(other, first, 1, NULL);
	CHECK(operands[1] ? clReleaseCommandQueue(other) : clFlush(other));
	launch(second, ITEMS);
	CHECK(clFinish(cl.queue));
	wait_for(done);
}

struct runner {
	pthread_t thread;
	cl_command_queue queues[2];
	cl_mem buffer;
	cl_kernel kernel;
};

static void *run_laps(void *data)
{
	struct runner *runner = data;
	cl_event last = NULL;

	for (int i = 0; i < 120; i++) {
		cl_command_queue queue = runner->queues[i / 20 % 2];
		cl_event next = launch_after(queue, runner->kernel, ITEMS, last);

		CHECK(clFlush(queue));
		if (last)
			CHECK(clReleaseEvent(last));
		last = next;
		if (i == 70)
			usleep(150000);
	}
	wait_for(last);
	return NULL;
}

/* Four threads, each with a buffer that it hands back and forth between the same two queues. */
static void relay(void)
{
	struct runner runners[4];
	cl_command_queue second = new_queue(0);
	cl_program program = build(new_program(advance_source), "");

	for (size_t i = 0; i < COUNT_OF(runners); i++) {
		runners[i] = (struct runner){
			.queues = {i % 2 ? second : cl.queue, i % 2 ? cl.queue : second},
			.buffer = new_buffer(0, i ? ITEMS : LARGE, i),
			.kernel = CREATE(clCreateKernel, program, "advance"),
		};
		SET_ARG(runners[i].kernel, 0, runners[i].buffer);
	}
	/* PoCL can abort if several threads make a kernel's first launch at once. */
	for (int i = 0; i < 80; i++)
		wait_for(launch_after(runners[0].queues[i % 2], runners[0].kernel, ITEMS, NULL));
	for (size_t i = 0; i < COUNT_OF(runners); i++)
		pthread_create(&runners[i].thread, NULL, run_laps, &runners[i]);
	for (size_t i = 0; i < COUNT_OF(runners); i++) {
		pthread_join(runners[i].thread, NULL);
		print_buffer("runner", runners[i].buffer);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {{"beside", beside}, {"relay", relay}, {0}};

	return run_scenario(argc, argv, scenarios);
}
