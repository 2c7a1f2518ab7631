/*
 * backlog COUNT TRAIT...: very many launches, all queued before the user events that hold them back
 * are set. The traits:
 *
 *   unordered, two-queues   one out-of-order queue, or two in-order ones, rather than one
 *   chained                 each launch waits for the one before it
 *   gate-each, backwards    each launch has a user event of its own; the last is set first
 *   two-buffers, own-buffer launches alternate between buffers, or never share one
 *   parts                   those buffers are sub-buffers of one
 *   callbacks, waits        each launch gets a callback, or is waited for
 *   uploads                 another queue, which nothing holds back, is written to in between
 */
#include "tests/programs/support/support.h"

/* As many bytes as any device wants a sub-buffer aligned to. */
#define LENGTH 128

static char **traits;

static bool has(const char *trait)
{
	for (char **at = traits; *at; at++)
		if (strcmp(*at, trait) == 0)
			return true;
	return false;
}

static void CL_CALLBACK ignore(cl_event event, cl_int status, void *unused)
{
}

int main(int argc, char **argv)
{
	size_t count = strtoul(argv[1], NULL, 10);

	traits = argv + 2;
	open_device();

	size_t gate_count = has("gate-each") ? count : 1;
	size_t buffer_count = has("own-buffer") ? count : 1U + has("two-buffers");
	cl_command_queue queue =
		new_queue(has("unordered") ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0);
	cl_command_queue queues[] = {queue, has("two-queues") ? new_queue(0) : queue};
	cl_event *gates = calloc(count, sizeof(cl_event)), *done = calloc(count, sizeof(cl_event));
	cl_mem *buffers = calloc(count, sizeof(cl_mem)), uploaded = new_buffer(0, LENGTH, 0);
	cl_mem whole = has("parts") ? new_buffer(0, count * LENGTH, 0) : NULL;
	cl_kernel kernel = advance_kernel(NULL);

	for (size_t i = 0; i < count; i++) {
		if (i < gate_count)
			gates[i] = CREATE(clCreateUserEvent, cl.context);
		if (i < buffer_count)
			buffers[i] = whole ? sub_buffer(whole, i * LENGTH * sizeof(cl_uint),
							LENGTH * sizeof(cl_uint))
					   : new_buffer(0, LENGTH, (cl_uint)i);
		SET_ARG(kernel, 0, buffers[i % buffer_count]);

		bool is_chained = i && has("chained");
		cl_event waits[] = {is_chained ? done[i - 1] : NULL, gates[i % gate_count]};
		CHECK(clEnqueueNDRangeKernel(queues[i % 2], kernel, 1, NULL, &(size_t){LENGTH},
					     NULL, is_chained ? 1U + has("gate-each") : 1,
					     waits + !is_chained, &done[i]));
		if (has("callbacks"))
			CHECK(clSetEventCallback(done[i], CL_COMPLETE, ignore, NULL));
		if (has("uploads"))
			CHECK(clEnqueueWriteBuffer(cl.queue, uploaded, CL_TRUE, 0, sizeof i, &i, 0,
						   NULL, NULL));
	}
	for (size_t i = 0; i < gate_count; i++)
		CHECK(clSetUserEventStatus(gates[has("backwards") ? gate_count - 1 - i : i],
					   CL_COMPLETE));
	for (size_t i = 0; has("waits") && i < count; i++)
		wait_for(done[i]);
	CHECK(clFinish(queues[0]));
	CHECK(clFinish(queues[1]));
	print_buffer("advanced", buffers[0]);
	free(buffers);
	free(done);
	free(gates);
	return 0;
}
