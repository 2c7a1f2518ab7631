/* Launches that need not be waited for, among several queues, threads and user events. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

#define LARGE (MIB(2) / sizeof(cl_uint))
/* Enough for the shim to have set up all that it may for a queue. */
#define WARM_UP 24

enum {
	QUEUES = 3,
	THREADS = 3,
	WIDTH = 9
};

static const char source[] = TUNABLE(kernel void fold(global const uint *a, global uint *b) {
	size_t i = get_global_id(0);
	b[i] = b[i] * FACTOR + a[255 - i] * 2654435761u + 1;
});

struct buffer {
	cl_mem memory;
	size_t count;
	/* Of the last command on it, which the next one waits for. */
	cl_event last;
};

/* One thread's share of the work. */
struct strand {
	pthread_t thread;
	unsigned seed;
	long steps;
	bool has_gates;
	cl_kernel kernel;
	struct buffer buffers[5];
	cl_event gate;
	sem_t called;
};

static cl_program program;
static cl_command_queue queues[QUEUES];
/* All strands copy from it at once. */
static cl_mem table;

static size_t below(struct strand *strand, size_t limit)
{
	return (size_t)rand_r(&strand->seed) % limit;
}

static cl_kernel folding(cl_kernel kernel, cl_mem from, cl_mem to)
{
	kernel = kernel ? kernel : CREATE(clCreateKernel, program, "fold");
	SET_ARG(kernel, 0, from);
	SET_ARG(kernel, 1, to);
	return kernel;
}

static void fold_often(cl_command_queue queue, cl_kernel kernel, int times)
{
	for (int i = 0; i < times; i++)
		CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0,
					     NULL, NULL));
}

static void open_gate(struct strand *strand)
{
	if (!strand->gate)
		return;
	CHECK(clSetUserEventStatus(strand->gate, CL_COMPLETE));
	CHECK(clReleaseEvent(strand->gate));
	strand->gate = NULL;
}

static void renew(struct strand *strand, struct buffer *buffer)
{
	/* A driver may wait for the buffer's commands. */
	open_gate(strand);
	if (buffer->memory)
		CHECK(clReleaseMemObject(buffer->memory));
	buffer->memory = new_buffer(0, buffer->count, rand_r(&strand->seed));
}

static void set_last(struct buffer *buffer, cl_event event)
{
	if (buffer->last)
		CHECK(clReleaseEvent(buffer->last));
	CHECK(clRetainEvent(event));
	buffer->last = event;
}

static void issue(struct strand *strand, cl_command_queue queue, struct buffer *from,
		  struct buffer *to)
{
	cl_event candidates[] = {from->last, to->last, strand->gate}, waits[3], done;
	size_t choice = below(strand, 24), size = MIN(from->count, to->count) * sizeof(cl_uint);
	cl_uint count = 0;

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
		if (candidates[i])
			waits[count++] = candidates[i];

	const cl_event *list = count ? waits : NULL;
	if (choice < 2)
		CHECK(clEnqueueCopyBuffer(queue, choice ? from->memory : table, to->memory, 0, 0,
					  size, count, list, &done));
	else if (choice == 2)
		CHECK(clEnqueueFillBuffer(queue, to->memory, &strand->seed, 4, 0, 64, count, list,
					  &done));
	else
		CHECK(clEnqueueNDRangeKernel(queue,
					     folding(strand->kernel, from->memory, to->memory), 1,
					     NULL, &(size_t){ITEMS}, NULL, count, list, &done));
	CHECK(clFlush(queue));
	set_last(from, done);
	set_last(to, done);
	CHECK(clReleaseEvent(done));
}

static void CL_CALLBACK wake(cl_event event, cl_int status, void *semaphore)
{
	sem_post(semaphore);
}

static void await(struct strand *strand, cl_event event)
{
	open_gate(strand);
	switch (below(strand, 3)) {
	case 0:
		wait_for(event);
		break;
	case 1:
		while (INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
			usleep(100);
		break;
	default:
		CHECK(clSetEventCallback(event, CL_COMPLETE, wake, &strand->called));
		sem_wait(&strand->called);
	}
}

static void *weave(void *argument)
{
	struct strand *strand = argument;
	size_t count = COUNT_OF(strand->buffers);

	for (long step = 0; step < strand->steps; step++) {
		size_t from = below(strand, count), choice = below(strand, 60);
		struct buffer *to = &strand->buffers[(from + 1 + below(strand, count - 1)) % count];

		issue(strand, queues[below(strand, QUEUES)], &strand->buffers[from], to);
		if (choice < 5)
			await(strand, to->last);
		else if (choice < 20)
			open_gate(strand);
		else if (choice == 20 && to->count < LARGE)
			renew(strand, to);
		else if (choice == 21 && strand->has_gates && !strand->gate)
			strand->gate = CREATE(clCreateUserEvent, cl.context);
	}
	open_gate(strand);
	return NULL;
}

static void prepare_strand(struct strand *strand, unsigned seed, bool has_gates)
{
	static const size_t counts[] = {ITEMS, ITEMS, 20001, LARGE / 8, LARGE / 4 + 3};

	*strand = (struct strand){.seed = seed,
				  .steps = strtol(operands[1], NULL, 10),
				  .has_gates = has_gates,
				  .kernel = CREATE(clCreateKernel, program, "fold")};
	sem_init(&strand->called, 0, 0);
	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		strand->buffers[i].count = counts[i];
		renew(strand, &strand->buffers[i]);
	}
}

/* SEED STEPS [threads]: commands on any queue, in an order that only their events give. */
static void at_random(void)
{
	static struct strand strands[THREADS];
	size_t count = operands[2] ? THREADS : 1;

	program = build(new_program(source), "");
	table = new_buffer(0, LARGE, 0);

	cl_kernel warming = folding(NULL, new_buffer(0, LARGE, 1), table);
	for (size_t i = 0; i < QUEUES; i++) {
		queues[i] = new_queue(0);
		fold_often(queues[i], warming, WARM_UP);
		CHECK(clFinish(queues[i]));
	}
	for (size_t i = 0; i < count; i++) {
		prepare_strand(&strands[i], strtoul(operands[0], NULL, 10) * THREADS + i, !i);
		pthread_create(&strands[i].thread, NULL, weave, &strands[i]);
	}
	for (size_t i = 0; i < count; i++)
		pthread_join(strands[i].thread, NULL);
	for (size_t i = 0; i < QUEUES; i++)
		CHECK(clFinish(queues[i]));
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < COUNT_OF(strands->buffers); j++)
			print_buffer("result", strands[i].buffers[j].memory);
}

/* Four launches that rewrite a large buffer; the third runs before the second. */
static void overtaken(void)
{
	size_t count = MIB(10) / sizeof(cl_uint);
	cl_mem buffer = new_buffer(0, count, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	wait_for(launch_after(cl.queue, kernel, count, NULL));
	launch_after(cl.queue, kernel, count, gate);
	wait_for(launch_after(new_queue(0), kernel, count, NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	launch(kernel, count);
	print_buffer("result", buffer);
}

static sem_t launched;

static void *launch_and_stay(void *unused)
{
	fold_often(cl.queue, folding(NULL, new_buffer(0, ITEMS, 0), new_buffer(0, ITEMS, 1)),
		   2 * WARM_UP);
	CHECK(clFlush(cl.queue));
	sem_post(&launched);
	pause();
	return unused;
}

/* The process ends while the thread that made all its launches lives on. */
static void outlived(void)
{
	pthread_t thread;

	program = build(new_program(source), "");
	sem_init(&launched, 0, 0);
	pthread_create(&thread, NULL, launch_and_stay, NULL);
	sem_wait(&launched);
}

/* Launches with many buffers, each a little too small to be digested on the device. */
static void wide(void)
{
	cl_kernel kernel = new_kernel(
		"#define B(name) global uint *name\n"
		"kernel void wide(B(a), B(b), B(c), B(d), B(e), B(f), B(g), B(h), B(i)) { ++*a; }",
		"wide", "");

	for (cl_uint i = 0; i < WIDTH; i++)
		SET_ARG(kernel, i, new_buffer(0, KIB(250) / sizeof(cl_uint), i));
	for (int i = 0; i < WARM_UP; i++)
		launch(kernel, 1);
	CHECK(clFinish(cl.queue));
}

static void *overwrite(void *buffer)
{
	static const cl_uint zeros[ITEMS];

	sem_post(&launched);
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, operands[0] != NULL, 0, BYTES, zeros, 0, NULL,
				   NULL));
	return NULL;
}

/* [blocking]: one thread writes to a buffer while another launches on it, in the same queue. */
static void one_queue(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	pthread_t thread;

	sem_init(&launched, 0, 0);
	pthread_create(&thread, NULL, overwrite, buffer);
	sem_wait(&launched);
	usleep(20000);
	launch(kernel, ITEMS);
	pthread_join(thread, NULL);
	CHECK(clFinish(cl.queue));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"at-random", at_random}, {"overtaken", overtaken}, {"outlived", outlived},
		{"wide", wide},		  {"one-queue", one_queue}, {0},
	};

	return run_scenario(argc, argv, scenarios);
}
