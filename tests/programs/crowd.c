/*
 * Eight threads on four queues, with user events, callbacks and memory in common, for
 * ThreadSanitizer to watch. Prints how many launches it made.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

#include "tests/programs/support/support.h"

enum {
	THREADS = 8,
	QUEUES = 4,
	ROUNDS = 30
};

struct worker {
	pthread_t thread;
	size_t number;
	cl_command_queue queue;
	cl_mem buffer;
	/* On the worker's own buffer, and on its part of the common one. */
	cl_kernel own, common;
	sem_t called;
};

static cl_command_queue queues[QUEUES];
static atomic_uint launches;

static cl_event advance(struct worker *worker, cl_event after)
{
	launches++;
	return launch_after(worker->queue, worker->own, ITEMS, after);
}

static void finish(cl_event event)
{
	wait_for(event);
	CHECK(clReleaseEvent(event));
}

static void open_gate(cl_event gate)
{
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clReleaseEvent(gate));
}

static void plainly(struct worker *worker)
{
	finish(advance(worker, NULL));
}

static void in_common(struct worker *worker)
{
	size_t offset = (worker->number + 1) * ITEMS, items = ITEMS;
	cl_event done;

	launches++;
	CHECK(clEnqueueNDRangeKernel(worker->queue, worker->common, 1, &offset, &items, NULL, 0,
				     NULL, &done));
	finish(done);
}

static void gated_and_polled(struct worker *worker)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), done = advance(worker, gate);

	open_gate(gate);
	CHECK(clFlush(worker->queue));
	while (INFO(cl_int, clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
		sched_yield();
	CHECK(clReleaseEvent(done));
}

static void CL_CALLBACK wake(cl_event event, cl_int status, void *semaphore)
{
	sem_post(semaphore);
}

static void called_back(struct worker *worker)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), done = advance(worker, gate);

	CHECK(clSetEventCallback(done, CL_COMPLETE, wake, &worker->called));
	open_gate(gate);
	CHECK(clFlush(worker->queue));
	sem_wait(&worker->called);
	CHECK(clReleaseEvent(done));
}

static void CL_CALLBACK open_from_callback(cl_event event, cl_int status, void *gate)
{
	open_gate(gate);
}

static void opened_by_callback(struct worker *worker)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), first = advance(worker, NULL);
	cl_event waits[] = {first, gate}, marker;

	CHECK(clEnqueueMarkerWithWaitList(worker->queue, 2, waits, &marker));

	cl_event second = advance(worker, marker);
	CHECK(clSetEventCallback(first, CL_COMPLETE, open_from_callback, gate));
	finish(second);
	finish(marker);
	finish(first);
}

static void read_from_next_queue(struct worker *worker)
{
	cl_event done = advance(worker, NULL);
	cl_uint values[ITEMS];

	CHECK(clFlush(worker->queue));
	CHECK(clEnqueueReadBuffer(queues[(worker->number + 1) % QUEUES], worker->buffer, CL_TRUE, 0,
				  BYTES, values, 1, &done, NULL));
	CHECK(clReleaseEvent(done));
}

static void with_new_buffer(struct worker *worker)
{
	CHECK(clReleaseMemObject(worker->buffer));
	worker->buffer = new_buffer(0, ITEMS, (cl_uint)worker->number);
	SET_ARG(worker->own, 0, worker->buffer);
	CHECK(clReleaseEvent(advance(worker, NULL)));
	CHECK(clFinish(worker->queue));
}

static void *work(void *argument)
{
	static void (*const steps[])(struct worker *) = {
		plainly,	 in_common,	     gated_and_polled,
		called_back,	 opened_by_callback, read_from_next_queue,
		with_new_buffer,
	};
	struct worker *worker = argument;

	for (size_t round = 0; round < ROUNDS; round++)
		steps[(round + worker->number) % COUNT_OF(steps)](worker);
	return NULL;
}

int main(void)
{
	static struct worker workers[THREADS];

	open_device();

	cl_program program = build(new_program(advance_source), NULL);
	/* PoCL 3 can abort if one kernel runs with an offset of 0 and with another at once. */
	cl_program with_offsets = build(new_program(advance_source), "-DFACTOR=7");
	cl_mem common = new_buffer(0, (THREADS + 1) * ITEMS, 0);

	for (size_t i = 0; i < QUEUES; i++)
		queues[i] = new_queue(i ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	for (size_t i = 0; i < THREADS; i++) {
		struct worker *worker = &workers[i];

		worker->number = i;
		worker->queue = queues[i % QUEUES];
		worker->buffer = new_buffer(0, ITEMS, 1000 * i);
		worker->own = CREATE(clCreateKernel, program, "advance");
		worker->common = CREATE(clCreateKernel, with_offsets, "advance");
		SET_ARG(worker->own, 0, worker->buffer);
		SET_ARG(worker->common, 0, common);
		sem_init(&worker->called, 0, 0);
	}
	/* PoCL can also abort if several threads make a kernel's first launch at once. */
	plainly(&workers[0]);
	in_common(&workers[0]);
	for (size_t i = 0; i < THREADS; i++)
		pthread_create(&workers[i].thread, NULL, work, &workers[i]);
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(workers[i].thread, NULL);
	for (size_t i = 0; i < THREADS; i++)
		print_buffer("own", workers[i].buffer);
	print_buffer("common", common);
	printf("%u launches\n", launches);
	return 0;
}
