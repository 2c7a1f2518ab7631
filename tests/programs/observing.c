/* What an application can see of the runtime's workings: callbacks, counts, times and refusals. */
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

static cl_mem buffer;
static cl_program program;
static cl_kernel kernel;
static sem_t called;

static void prepare(void)
{
	buffer = new_buffer(0, ITEMS, 0);
	program = build(new_program(advance_source), "-DUNUSED");
	kernel = CREATE(clCreateKernel, program, "advance");
	SET_ARG(kernel, 0, buffer);
	sem_init(&called, 0, 0);
}

/* With an operand, the launch waits for a user event until any callback is in place. */
static cl_event launch_calling(void(CL_CALLBACK *callback)(cl_event, cl_int, void *), void *data)
{
	cl_event gate = operands[0] ? CREATE(clCreateUserEvent, cl.context) : NULL;
	cl_event event = launch_after(cl.queue, kernel, ITEMS, gate);

	if (callback)
		CHECK(clSetEventCallback(event, CL_COMPLETE, callback, data));
	if (gate)
		CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	return event;
}

/* Some runtimes run commands, and so callbacks, only while they are flushed. */
static void await_callback(void)
{
	CHECK(clFlush(cl.queue));
	sem_wait(&called);
}

static void CL_CALLBACK remember(cl_event event, cl_int status, void *seen)
{
	*(cl_event *)seen = event;
	printf("called with status %d\n", status);
	sem_post(&called);
}

static void callback(void)
{
	cl_event seen;

	prepare();

	cl_event event = launch_calling(remember, &seen);
	await_callback();
	printf("the same event: %d\n", seen == event);
	print_buffer("advanced", buffer);
}

static void CL_CALLBACK launch_again(cl_event event, cl_int status, void *queue)
{
	launch_after(queue, kernel, ITEMS, NULL);
	sem_post(&called);
}

/* A callback may enqueue but not wait, least of all on a runtime with one worker thread. */
static void callback_enqueues(void)
{
	cl_command_queue second = new_queue(0);

	prepare();
	launch_calling(launch_again, second);
	await_callback();
	CHECK(clFinish(second));
	print_buffer("advanced", buffer);
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void CL_CALLBACK take_mutex(cl_event event, cl_int status, void *unused)
{
	pthread_mutex_lock(&mutex);
	pthread_mutex_unlock(&mutex);
	sem_post(&called);
}

/*
 * The launch is slow, so without recording its callback comes later and on another thread. A
 * recorder that has waited for the launch makes the runtime call back at once, under the mutex.
 */
static void callback_locks(void)
{
	static const char source[] = TUNABLE(kernel void slow(global uint * a, uint rounds) {
		uint x = a[get_global_id(0)];
		for (uint i = 0; i < rounds; i++)
			x = x * FACTOR + (x >> 7);
		a[get_global_id(0)] = x;
	});
	bool simulated = platform_version() < 200;

	prepare();
	kernel = new_kernel(source, "slow", NULL);
	SET_ARG(kernel, 0, buffer);
	SET_ARG(kernel, 1, simulated ? 10u : 2000000u);
	pthread_mutex_lock(&mutex);
	launch_calling(take_mutex, NULL);
	/* Nor can a launch behind that callback be waited for. */
	launch(kernel, 1);
	pthread_mutex_unlock(&mutex);
	await_callback();
	print_buffer("advanced", buffer);
}

static void CL_CALLBACK open_gate(cl_event event, cl_int status, void *gate)
{
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	sem_post(&called);
}

static void callback_opens_gate(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	prepare();

	cl_event held = launch_after(new_queue(0), kernel, ITEMS / 2, gate);
	launch_calling(open_gate, gate);
	await_callback();
	wait_for(held);
	print_buffer("advanced", buffer);
}

static void CL_CALLBACK destroyed(cl_mem memory, void *unused)
{
	sem_post(&called);
}

/* A reference kept for the recording's sake would put this off for ever. */
static void destructor(void)
{
	prepare();
	CHECK(clSetMemObjectDestructorCallback(buffer, destroyed, NULL));
	CHECK(clReleaseEvent(launch_calling(NULL, NULL)));
	print_buffer("advanced", buffer);
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseMemObject(buffer));
	sem_wait(&called);
	puts("destroyed");
}

static void reference_counts(void)
{
	prepare();

	cl_event event = launch_calling(NULL, NULL);

	CHECK(clRetainMemObject(buffer));
	CHECK(clRetainKernel(kernel));
	CHECK(clReleaseKernel(kernel));
	launch(kernel, ITEMS);
	CHECK(clFinish(cl.queue));
	/* The runtime's own threads let go a moment after they report the end. */
	usleep(300000);
	printf("buffer %u, kernel %u, program %u, event %u, queue %u\n",
	       INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT),
	       INFO(cl_uint, clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT),
	       INFO(cl_uint, clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT),
	       INFO(cl_uint, clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT),
	       INFO(cl_uint, clGetCommandQueueInfo, cl.queue, CL_QUEUE_REFERENCE_COUNT));
}

/* Nothing may have been added to the options or the queue's properties. */
static void queries(void)
{
	cl_command_queue profiled = new_queue(CL_QUEUE_PROFILING_ENABLE);
	char text[256] = "";
	cl_ulong start, end;

	prepare();
	printf("argument name: %d\n",
	       clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
	CHECK(clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text,
				    NULL));
	printf("options: %s\n", text);
	for (int i = 0; i < 2; i++) {
		cl_command_queue queue = i ? profiled : cl.queue;
		cl_event event = launch_after(queue, kernel, ITEMS, NULL);

		wait_for(event);
		print_event("launch", event);
		start = end = 0;
		clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &start, NULL);
		printf("profiling: %d",
		       clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &end, NULL));
		printf(", in order: %d, on its queue: %d\n", start <= end,
		       INFO(cl_command_queue, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE) ==
			       queue);
	}
}

#define REFUSED(call) printf("line %d: %d\n", __LINE__, call)

/* Sizes far beyond the memory passed show whether anything reads it before the runtime agrees. */
static void refusals(void)
{
	size_t items = ITEMS, huge = GIB(64);
	cl_uint word = 0;
	cl_event untouched = NULL;
	cl_int status;

	prepare();

	cl_kernel unset = advance_kernel(NULL);
	REFUSED(clEnqueueNDRangeKernel(cl.queue, unset, 1, NULL, &items, NULL, 0, NULL, NULL));
	launch(kernel, ITEMS);
	REFUSED(clEnqueueNDRangeKernel(cl.queue, kernel, 0, NULL, &items, NULL, 0, NULL, NULL));
	REFUSED(clEnqueueNDRangeKernel(cl.queue, kernel, 99, NULL, &items, NULL, 0, NULL, NULL));
	REFUSED(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items, &huge, 0, NULL,
				       &untouched));
	REFUSED(clEnqueueNDRangeKernel(NULL, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
	REFUSED(clSetKernelArg(kernel, 0, huge, &word));
	REFUSED(clSetKernelArg(kernel, 4000000000u, sizeof buffer, &buffer));
	REFUSED(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, huge, &word, 0, NULL, NULL));
	REFUSED(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 0, 4, NULL, 0, NULL, NULL));
	REFUSED(clEnqueueReadBuffer(cl.queue, NULL, CL_TRUE, 0, 4, &word, 0, NULL, NULL));
	/* NVIDIA's driver crashes on a missing pattern. */
	REFUSED(clEnqueueFillBuffer(cl.queue, buffer, is_nvidia() ? &word : NULL, 4, huge, 4, 0,
				    NULL, NULL));
	REFUSED((clCreateBuffer(cl.context, CL_MEM_COPY_HOST_PTR, 4, NULL, &status), status));
	REFUSED((clCreateProgramWithSource(cl.context, 0, NULL, NULL, &status), status));
	REFUSED(clWaitForEvents(0, NULL));
	printf("an event came back: %d\n", untouched != NULL);
	launch(kernel, ITEMS);
	print_buffer("advanced", buffer);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"callback", callback},
		{"callback-enqueues", callback_enqueues},
		{"callback-locks", callback_locks},
		{"callback-opens-gate", callback_opens_gate},
		{"destructor", destructor},
		{"reference-counts", reference_counts},
		{"queries", queries},
		{"refusals", refusals},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
