/* What a recorder must get right once it can no longer wait for each command in turn. */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

static sem_t called;

static cl_event new_gate(void)
{
	return CREATE(clCreateUserEvent, cl.context);
}

static void open_gate(cl_event gate)
{
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static cl_command_queue unordered_queue(void)
{
	return new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

/* Fields of /proc/self/statm. The second leaves out what lies in files. */
enum measure {
	ALL_MAPPED = 0,
	PRIVATE_DATA = 5,
};

static long mapped_mib(enum measure measure)
{
	char text[128] = "", *at = text;
	FILE *file = fopen("/proc/self/statm", "r");

	if (!file || !fgets(text, sizeof text, file))
		die("cannot read /proc/self/statm");
	fclose(file);
	for (unsigned i = 0; i < measure; i++)
		strtol(at, &at, 10);
	return strtol(at, NULL, 10) * sysconf(_SC_PAGESIZE) / (long)MIB(1);
}

/* More gates than a recorder may care to list, and among them another queue's that stays closed. */
static void many_gates(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_event marker, gates[12];

	for (size_t i = 0; i < COUNT_OF(gates); i++) {
		launch_after(cl.queue, kernel, ITEMS, gates[i] = new_gate());
		if (i == 8)
			CHECK(clEnqueueMarkerWithWaitList(new_queue(0), 1, (cl_event[]){new_gate()},
							  &marker));
	}
	for (size_t i = 0; i < COUNT_OF(gates); i++)
		open_gate(gates[i]);
	print_buffer("advanced", buffer);
}

/* Two launches write parts of one buffer, on queues with that many gates each. */
static void racing_halves(void)
{
	cl_command_queue queues[] = {new_queue(0), new_queue(0)};
	cl_kernel kernel = advance_kernel(new_buffer(0, 3 * ITEMS, 0));
	size_t count = strtoul(operands[0], NULL, 10), items = ITEMS;
	cl_event gates[32], marker, last = new_gate();

	for (size_t i = 0; i < 2 * count; i++) {
		gates[i] = new_gate();
		CHECK(clEnqueueMarkerWithWaitList(queues[i % 2], 1, &gates[i], &marker));
	}
	for (size_t i = 0; i < 2; i++)
		CHECK(clEnqueueNDRangeKernel(queues[i], kernel, 1, &(size_t){(i + 1) * ITEMS},
					     &items, NULL, 1, &last, &marker));
	for (size_t i = 0; i < 2 * count; i++)
		open_gate(gates[i]);
	open_gate(last);
	CHECK(clFinish(queues[0]));
	CHECK(clFinish(queues[1]));
}

/* Operand: how many launches. Nothing orders them, and each has an element of its own. */
static void long_run(void)
{
	size_t count = strtoul(operands[0], NULL, 10), one = 1;
	cl_command_queue queue = unordered_queue();
	cl_mem buffer = new_buffer(0, count + 1, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_event gate = new_gate();
	long before = mapped_mib(PRIVATE_DATA);

	/* PoCL 3 can abort if one kernel runs with an offset of 0 and with another at once. */
	for (size_t i = 1; i <= count; i++)
		CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, &i, &one, NULL, 1, &gate, NULL));
	fprintf(stderr, "grew by %ld MiB\n", mapped_mib(PRIVATE_DATA) - before);
	open_gate(gate);
	CHECK(clFinish(queue));
	print_buffer("advanced", buffer);
}

static void cancellations(void)
{
	cl_kernel kernel = advance_kernel(new_buffer(0, MIB(4) / sizeof(cl_uint), 0));
	long before = mapped_mib(ALL_MAPPED);

	for (int round = 0; round < 64; round++) {
		cl_event gate = new_gate();
		cl_event held = launch_after(new_queue(0), kernel, ITEMS, gate);

		CHECK(clSetUserEventStatus(gate, -1));
		clWaitForEvents(1, &held);
	}
	fprintf(stderr, "grew by %ld MiB\n", mapped_mib(ALL_MAPPED) - before);
}

/* The kernel ends when the host says so, which is after the host has queued more behind it. */
static void waits_for_host(void)
{
	static const char source[] = SOURCE(kernel void spin(volatile global uint * flag) {
		while (!*flag)
			;
	});

	require(svm_capabilities() & CL_DEVICE_SVM_ATOMICS, "SVM atomics");

	atomic_uint *flag = clSVMAlloc(
		cl.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS,
		sizeof *flag, 0);
	cl_kernel spin = new_kernel(source, "spin", NULL);
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_event gate = operands[0] ? new_gate() : NULL;

	*flag = 0;
	CHECK(clSetKernelArgSVMPointer(spin, 0, flag));
	launch_after(cl.queue, spin, 1, gate);
	if (gate)
		open_gate(gate);
	launch(advance_kernel(buffer), ITEMS);
	*flag = 1;
	print_buffer("advanced", buffer);
}

static void CL_CALLBACK wait_for_mutex(cl_event event, cl_int status, void *mutex)
{
	sem_post(&called);
	pthread_mutex_lock(mutex);
	pthread_mutex_unlock(mutex);
	sem_post(&called);
}

/* A second spent on the callback in each round would outlast the test. */
static void blocked_callbacks(void)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
	cl_kernel kernel = advance_kernel(new_buffer(0, ITEMS, 0));
	cl_command_queue idle = new_queue(0);

	for (int round = 0; round < 100; round++) {
		cl_event gate = new_gate();

		pthread_mutex_lock(&mutex);
		CHECK(clSetEventCallback(launch_after(cl.queue, kernel, ITEMS, gate), CL_COMPLETE,
					 wait_for_mutex, &mutex));
		open_gate(gate);
		CHECK(clFlush(cl.queue));
		sem_wait(&called);
		CHECK(clFinish(idle));
		pthread_mutex_unlock(&mutex);
		sem_wait(&called);
	}
}

static void CL_CALLBACK note_thread(cl_event event, cl_int status, void *thread)
{
	*(pthread_t *)thread = pthread_self();
	sem_post(&called);
}

/* For a runtime that calls back from within clFlush. */
static void callback_thread(void)
{
	cl_event done =
		launch_after(cl.queue, advance_kernel(new_buffer(0, ITEMS, 0)), ITEMS, NULL);
	pthread_t thread;

	CHECK(clSetEventCallback(done, CL_COMPLETE, note_thread, &thread));
	CHECK(clFlush(cl.queue));
	sem_wait(&called);
	printf("on the same thread: %d\n", pthread_equal(thread, pthread_self()) != 0);
}

static void learn_of_end(const char *way, cl_event done)
{
	pthread_t thread;

	if (strcmp(way, "callback") == 0) {
		CHECK(clSetEventCallback(done, CL_COMPLETE, note_thread, &thread));
		sem_wait(&called);
	} else if (strcmp(way, "polling") == 0) {
		while (INFO(cl_int, clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
			sched_yield();
	} else if (strcmp(way, "marker") == 0) {
		cl_command_queue other = new_queue(0);

		CHECK(clEnqueueMarkerWithWaitList(other, 1, (cl_event[]){done}, &done));
		CHECK(clFinish(other));
	} else {
		wait_for(done);
	}
}

/* Operand: how the host learns that the kernel is over. Reading this much takes a while. */
static void memory_taken_away(void)
{
	cl_kernel kernel = advance_kernel(NULL);

	for (int round = 0; round < 4; round++) {
		void *host = mmap(NULL, MIB(48), PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		cl_mem buffer =
			CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, MIB(48), host);
		cl_event gate = new_gate();

		SET_ARG(kernel, 0, buffer);

		cl_event done = launch_after(cl.queue, kernel, ITEMS, gate);
		open_gate(gate);
		CHECK(clFlush(cl.queue));
		learn_of_end(operands[0], done);
		CHECK(clReleaseMemObject(buffer));
		CHECK(mprotect(host, MIB(48), PROT_NONE));
	}
}

/* The write is to bytes that a snapshot reaches late; memcpy may take the very last ones first. */
static void overwritten_by_host(void)
{
	cl_mem buffer = new_buffer(0, MIB(32) / sizeof(cl_uint), 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_command_queue other = new_queue(0);

	for (cl_uint round = 0; round < 6; round++) {
		cl_event gate = new_gate(), done = launch_after(cl.queue, kernel, ITEMS, gate);

		open_gate(gate);
		wait_for(done);
		CHECK(clEnqueueWriteBuffer(other, buffer, CL_TRUE, MIB(31), sizeof round, &round, 0,
					   NULL, NULL));
	}
}

/* The write may return early, and nothing makes the launch wait for it. */
static void blocking_write(void)
{
	cl_command_queue queue = unordered_queue();
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_uint values[ITEMS];

	for (cl_uint round = 0; round < 50; round++) {
		count_from(values, ITEMS, 1000 * round);
		CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, values, 0, NULL,
					   NULL));
		launch_after(queue, kernel, ITEMS, NULL);
		CHECK(clFinish(queue));
	}
}

static void CL_CALLBACK launch_more(cl_mem memory, void *kernel)
{
	launch(kernel, ITEMS);
	sem_post(&called);
}

/* The buffer dies when the fill ends, and so on whichever thread the runtime ends it. */
static void destructor_enqueues(void)
{
	cl_mem doomed = new_buffer(0, ITEMS, 1000), buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);
	cl_event gate = new_gate();

	CHECK(clSetMemObjectDestructorCallback(doomed, launch_more, kernel));
	CHECK(clEnqueueFillBuffer(cl.queue, doomed, "", 1, 0, BYTES, 1, &gate, NULL));
	CHECK(clReleaseMemObject(doomed));
	open_gate(gate);
	CHECK(clFlush(cl.queue));
	sem_wait(&called);
	print_buffer("advanced", buffer);
}

/* The child inherits whatever a recorder has arranged for this thread's exit. */
static void fork_afterwards(void)
{
	cl_event gate = new_gate();

	launch_after(cl.queue, advance_kernel(new_buffer(0, ITEMS, 0)), ITEMS, gate);
	open_gate(gate);
	CHECK(clFinish(cl.queue));
	if (fork() == 0)
		exit(0);
	wait(NULL);
}

/* Only the pattern's first page can be read. */
static void oversized_pattern(void)
{
	char *pages = mmap(NULL, MIB(1), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	CHECK(mprotect(pages, 1, PROT_READ));
	printf("fill: %d\n", clEnqueueFillBuffer(cl.queue, new_buffer(0, MIB(1), 0), pages, MIB(1),
						 0, MIB(1), 0, NULL, NULL));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"many-gates", many_gates},
		{"racing-halves", racing_halves},
		{"long-run", long_run},
		{"cancellations", cancellations},
		{"waits-for-host", waits_for_host},
		{"blocked-callbacks", blocked_callbacks},
		{"callback-thread", callback_thread},
		{"memory-taken-away", memory_taken_away},
		{"overwritten-by-host", overwritten_by_host},
		{"blocking-write", blocking_write},
		{"destructor-enqueues", destructor_enqueues},
		{"fork-afterwards", fork_afterwards},
		{"oversized-pattern", oversized_pattern},
		{0},
	};

	sem_init(&called, 0, 0);
	return run_scenario(argc, argv, scenarios);
}
