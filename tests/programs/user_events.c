/* Commands held back by user events: whoever waits for one of them too early waits for ever. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

static cl_mem buffer;
static cl_kernel kernel;
static cl_event gate;

static void prepare(void)
{
	buffer = new_buffer(0, ITEMS, 0);
	kernel = advance_kernel(buffer);
	gate = CREATE(clCreateUserEvent, cl.context);
}

static void open_gate(void)
{
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void open_and_print(cl_event last)
{
	printf("held back: %d\n",
	       INFO(cl_int, clGetEventInfo, last, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_RUNNING);
	open_gate();
	wait_for(last);
	print_event("last", last);
	print_buffer("result", buffer);
}

/* Only the first launch names the gate. The argument changes before any has run. */
static void launches(void)
{
	prepare();
	launch_after(cl.queue, kernel, ITEMS, gate);
	launch(kernel, ITEMS);

	cl_event last = launch_after(cl.queue, kernel, ITEMS, NULL);
	SET_ARG(kernel, 0, new_buffer(0, ITEMS, 1000));
	open_and_print(last);
}

/* The data to write do not exist yet when the write is enqueued. */
static void transfers(void)
{
	cl_uint values[ITEMS] = {0}, back[ITEMS];
	cl_event read;

	prepare();
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_FALSE, 0, BYTES, values, 1, &gate, NULL));
	launch(kernel, ITEMS);
	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_FALSE, 0, BYTES, back, 0, NULL, &read));
	count_from(values, ITEMS, 1000);
	open_and_print(read);
	print_bytes("read back", back, BYTES);
}

static void map(void)
{
	cl_event mapped;

	prepare();
	launch_after(cl.queue, kernel, ITEMS, gate);

	cl_uint *values = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_FALSE,
				 CL_MAP_READ | CL_MAP_WRITE, 0, BYTES, 0, NULL, &mapped);
	open_gate();
	wait_for(mapped);
	print_bytes("mapped", values, BYTES);
	count_from(values, ITEMS, 1000);
	CHECK(clEnqueueUnmapMemObject(cl.queue, buffer, values, 0, NULL, NULL));
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
}

/* The gate reaches the launch through a marker on another queue. */
static void through_marker(void)
{
	cl_event marker;

	prepare();
	CHECK(clEnqueueMarkerWithWaitList(new_queue(0), 1, &gate, &marker));
	open_and_print(launch_after(cl.queue, kernel, ITEMS, marker));
}

static void through_barrier(void)
{
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

	prepare();
	CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, NULL));
	open_and_print(launch_after(queue, kernel, ITEMS, NULL));
}

/* The later launch must finish before the earlier may start, so it cannot be made to follow it. */
static void overtake(cl_command_queue first, cl_command_queue second)
{
	prepare();

	cl_event held = launch_after(first, kernel, ITEMS, gate);
	wait_for(launch_after(second, kernel, ITEMS / 2, NULL));
	open_and_print(held);
}

static void overtaken(void)
{
	overtake(new_queue(0), new_queue(0));
}

static void overtaken_out_of_order(void)
{
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

	require(!is_nvidia(), "queues in which a command can pass one that waits for a user event");
	overtake(queue, queue);
}

static void two_gates(void)
{
	prepare();

	cl_event second = CREATE(clCreateUserEvent, cl.context);
	launch_after(cl.queue, kernel, ITEMS, gate);
	cl_event last = launch_after(cl.queue, kernel, ITEMS, second);

	open_gate();
	gate = second;
	open_and_print(last);
}

static void *open_later(void *unused)
{
	usleep(100000);
	/* These calls need whatever lock the waiting thread might hold. */
	CHECK(clReleaseMemObject(new_buffer(0, ITEMS, 0)));
	open_gate();
	return NULL;
}

static void other_thread(void)
{
	pthread_t thread;

	prepare();
	launch_after(cl.queue, kernel, ITEMS, gate);
	pthread_create(&thread, NULL, open_later, NULL);
	print_buffer("result", buffer);
	pthread_join(thread, NULL);
}

static void failing(void)
{
	prepare();

	cl_event held = launch_after(new_queue(0), kernel, ITEMS, gate);
	CHECK(clSetUserEventStatus(gate, -1234));
	printf("wait: %d\n", clWaitForEvents(1, &held));
	print_event("held", held);
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
}

static void never_set(void)
{
	prepare();
	launch(kernel, ITEMS);
	print_buffer("result", buffer);
	launch_after(cl.queue, kernel, ITEMS, gate);
}

static void released_objects(void)
{
	prepare();

	cl_mem doomed = new_buffer(0, ITEMS, 1000);
	cl_event copied;

	SET_ARG(kernel, 0, doomed);
	CHECK(clReleaseEvent(launch_after(cl.queue, kernel, ITEMS, gate)));
	CHECK(clEnqueueCopyBuffer(cl.queue, doomed, buffer, 0, 0, BYTES, 0, NULL, &copied));
	CHECK(clReleaseMemObject(doomed));
	CHECK(clReleaseKernel(kernel));
	open_and_print(copied);
}

/* Snapshots of all these at once would take 640 MiB. */
static void much_data(void)
{
	cl_event last;

	prepare();
	buffer = CREATE(clCreateBuffer, cl.context, 0, MIB(16), NULL);
	CHECK(clEnqueueFillBuffer(cl.queue, buffer, &(cl_uint){1}, 4, 0, MIB(16), 0, NULL, NULL));
	SET_ARG(kernel, 0, buffer);
	for (int i = 0; i < 20; i++)
		last = launch_after(cl.queue, kernel, ITEMS, gate);
	open_and_print(last);
}

/* Once the kernel is over, the host may take away the memory behind the buffer. */
static void unmapped_host_memory(void)
{
	prepare();
	for (int round = 0; round < 6; round++) {
		void *host = mmap(NULL, MIB(4), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
				  -1, 0);

		buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, MIB(4), host);
		SET_ARG(kernel, 0, buffer);
		gate = CREATE(clCreateUserEvent, cl.context);
		if (round % 3 == 0)
			open_gate();

		cl_event done = launch_after(cl.queue, kernel, ITEMS, gate);
		if (round % 3 != 0)
			open_gate();
		CHECK(clFlush(cl.queue));
		if (round % 3 != 2)
			wait_for(done);
		while (INFO(cl_int, clGetEventInfo, done, CL_EVENT_COMMAND_EXECUTION_STATUS) > 0)
			sched_yield();
		CHECK(clReleaseMemObject(buffer));
		CHECK(mprotect(host, MIB(4), PROT_NONE));
		print_event("launch", done);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"launches", launches},
		{"transfers", transfers},
		{"map", map},
		{"through-marker", through_marker},
		{"through-barrier", through_barrier},
		{"overtaken", overtaken},
		{"overtaken-out-of-order", overtaken_out_of_order},
		{"two-gates", two_gates},
		{"other-thread", other_thread},
		{"failing", failing},
		{"never-set", never_set},
		{"released-objects", released_objects},
		{"much-data", much_data},
		{"unmapped-host-memory", unmapped_host_memory},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
