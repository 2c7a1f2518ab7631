/*
 * Kernels that run until the host, or another command, sets a flag. OpenCL promises none of this,
 * but it works on a CPU. Operand of each scenario: how many times.
 */
#include <unistd.h>

#include "tests/programs/support/support.h"

static const char source[] = SOURCE(
	kernel void poll(volatile global uint *flag) {
		while (!flag[0])
			;
		flag[1]++;
	} kernel void set(global uint *flag) { flag[0] = 1; });

static cl_uint host[1024] __attribute__((aligned(4096)));
static cl_mem buffer;
static volatile cl_uint *flag;

static void set_directly(void)
{
	*flag = 1;
}

static void set_by_command(void)
{
	CHECK(clEnqueueWriteBuffer(new_queue(0), buffer, CL_TRUE, 0, sizeof(cl_uint), &(cl_uint){1},
				   0, NULL, NULL));
}

/* An ordinary launch is queued behind each one that polls. */
static void converse(void (*release)(void), cl_event gate)
{
	cl_kernel poll = new_kernel(source, "poll", NULL);
	cl_mem plain = new_buffer(0, ITEMS, 0);
	cl_kernel advance = advance_kernel(plain);

	if (buffer)
		SET_ARG(poll, 0, buffer);
	else
		CHECK(clSetKernelArgSVMPointer(poll, 0, (void *)flag));
	for (long round = strtol(operands[0], NULL, 10); round--;) {
		if (flag)
			*flag = 0;
		launch_after(cl.queue, poll, 1, gate);
		launch(advance, ITEMS);
		if (gate)
			CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
		CHECK(clFlush(cl.queue));
		usleep(10000);
		release();
		CHECK(clFinish(cl.queue));
	}
	print_buffer("advanced", plain);
}

static void host_pointer(void)
{
	buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, sizeof host, host);
	flag = host;
	converse(set_directly, NULL);
}

static void host_pointer_gated(void)
{
	buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, sizeof host, host);
	flag = host;
	converse(set_directly, CREATE(clCreateUserEvent, cl.context));
}

static void mapped(void)
{
	buffer = new_buffer(CL_MEM_ALLOC_HOST_PTR, ITEMS, 0);
	flag = CREATE(clEnqueueMapBuffer, cl.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0,
		      NULL, NULL);
	converse(set_directly, NULL);
}

static void coarse_svm(void)
{
	require(svm_capabilities(), "SVM");
	flag = clSVMAlloc(cl.context, CL_MEM_READ_WRITE, BYTES, 0);
	converse(set_directly, NULL);
}

static void other_queue(void)
{
	buffer = new_buffer(0, ITEMS, 0);
	converse(set_by_command, NULL);
}

static void other_queue_gated(void)
{
	buffer = new_buffer(0, ITEMS, 0);
	converse(set_by_command, CREATE(clCreateUserEvent, cl.context));
}

/* A user event that has nothing to do with either is holding a command back. */
static void other_queue_beside_gate(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), held;

	CHECK(clEnqueueMarkerWithWaitList(new_queue(0), 1, &gate, &held));
	other_queue();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void host_pointer_beside_gate(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context), held;

	CHECK(clEnqueueMarkerWithWaitList(new_queue(0), 1, &gate, &held));
	host_pointer();
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
}

/*
 * The kernel and the command that sets its flag are behind one user event. Operands: "kernel" or
 * "write"; and "same" for one out-of-order queue, "other" for two queues, or "read" for two with a
 * read behind the kernel.
 */
static void released_behind_gate(void)
{
	static const cl_uint one = 1;
	bool is_same = strcmp(operands[1], "same") == 0;
	cl_command_queue first = new_queue(is_same ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
	cl_command_queue second = is_same ? first : new_queue(0);
	cl_kernel poll = new_kernel(source, "poll", NULL), set = new_kernel(source, "set", NULL);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	buffer = new_buffer(0, ITEMS, 0);
	SET_ARG(poll, 0, buffer);
	SET_ARG(set, 0, buffer);
	launch_after(first, poll, 1, gate);
	if (strcmp(operands[1], "read") == 0)
		CHECK(clEnqueueReadBuffer(first, buffer, CL_FALSE, 0, BYTES, host, 0, NULL, NULL));
	if (strcmp(operands[0], "kernel") == 0)
		launch_after(second, set, 1, gate);
	else
		CHECK(clEnqueueWriteBuffer(second, buffer, CL_FALSE, 0, sizeof one, &one, 1, &gate,
					   NULL));
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(second));
	CHECK(clFinish(first));
	print_buffer("flag", buffer);
}

/* Launches that look as if they could poll the host's memory, put in order only by barriers. */
static void gated_atomics(void)
{
	cl_kernel count =
		new_kernel(TUNABLE(kernel void count(global uint * a) { atomic_add(a, FACTOR); }),
			   "count", NULL);
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, sizeof host, host);
	SET_ARG(count, 0, buffer);
	for (long round = strtol(operands[0], NULL, 10); round--;) {
		launch_after(queue, count, ITEMS, gate);
		CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
	}
	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	CHECK(clFinish(queue));
	print_buffer("counted", buffer);
}

/*
 * A handshake leaves a recorder with a short wait limit for this kernel. Its next launch is merely
 * slow, on memory that the host cannot reach, and only a barrier puts the last one after it.
 */
static void slow_afterwards(void)
{
	cl_kernel stir =
		new_kernel(TUNABLE(kernel void stir(volatile global uint * a, uint rounds) {
				   while (!a[0]) {
				   }
				   for (uint i = 0; i < rounds; i++)
					   a[1] = a[1] * FACTOR + i;
			   }),
			   "stir", NULL);
	cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

	SET_ARG(stir, 0,
		CREATE(clCreateBuffer, cl.context, CL_MEM_USE_HOST_PTR, sizeof host, host));
	SET_ARG(stir, 1, 0U);
	launch(stir, 1);
	*(volatile cl_uint *)host = 1;
	CHECK(clFinish(cl.queue));

	buffer = new_buffer(0, ITEMS, 1);
	SET_ARG(stir, 0, buffer);
	SET_ARG(stir, 1, 1U << 28);
	launch_after(queue, stir, 1, NULL);
	CHECK(clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
	launch_after(queue, advance_kernel(buffer), ITEMS, NULL);
	CHECK(clFinish(queue));
	print_buffer("stirred", buffer);
}

/* The application gives up on a kernel that never ends. */
static void watchdog(void)
{
	cl_kernel poll = new_kernel(source, "poll", NULL);

	SET_ARG(poll, 0, new_buffer(0, ITEMS, 0));

	cl_event event = launch_after(cl.queue, poll, 1, NULL);
	CHECK(clFlush(cl.queue));
	usleep(200000);
	printf("ended: %d\n",
	       !INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS));
	fflush(stdout);
	_exit(0);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"host-pointer", host_pointer},
		{"host-pointer-gated", host_pointer_gated},
		{"host-pointer-beside-gate", host_pointer_beside_gate},
		{"released-behind-gate", released_behind_gate},
		{"gated-atomics", gated_atomics},
		{"mapped", mapped},
		{"coarse-svm", coarse_svm},
		{"other-queue", other_queue},
		{"other-queue-gated", other_queue_gated},
		{"other-queue-beside-gate", other_queue_beside_gate},
		{"slow-afterwards", slow_afterwards},
		{"watchdog", watchdog},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
