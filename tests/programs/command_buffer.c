/* cl_khr_command_buffer. Its signatures changed over time, so they are spelled out here. */
#include "tests/programs/support/support.h"

/* From this version on, every command takes a list of properties. */
#define PROPERTIES_VERSION CL_MAKE_VERSION(0, 9, 5)
#define SYNC_POINTS cl_uint, const cl_uint *, cl_uint *, void *

typedef void *create_call(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
typedef cl_int plain_call(void *);
typedef cl_int enqueue_call(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *,
			    cl_event *);
typedef cl_int kernel_call(void *, void *, void *, cl_kernel, cl_uint, const size_t *,
			   const size_t *, const size_t *, SYNC_POINTS);
typedef cl_int old_copy_call(void *, void *, cl_mem, cl_mem, size_t, size_t, size_t, SYNC_POINTS);
typedef cl_int copy_call(void *, void *, void *, cl_mem, cl_mem, size_t, size_t, size_t,
			 SYNC_POINTS);
typedef cl_int old_fill_call(void *, void *, cl_mem, const void *, size_t, size_t, size_t,
			     SYNC_POINTS);
typedef cl_int fill_call(void *, void *, void *, cl_mem, const void *, size_t, size_t, size_t,
			 SYNC_POINTS);

#define CALL(type, name, ...) CHECK(((type *)extension_function(name))(__VA_ARGS__))
/* The last arguments of a command that follows the previous one. */
#define IN_TURN added > 0, added > 0 ? &points[added - 1] : NULL, &points[added], NULL

static void *commands;
static bool has_properties;
static cl_uint points[8], added;

static void begin(void)
{
	cl_name_version all[256];
	size_t size;

	require(has_extension("cl_khr_command_buffer"), "cl_khr_command_buffer");
	CHECK(clGetDeviceInfo(cl.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof all, all,
			      &size));
	for (size_t i = 0; i < size / sizeof *all; i++)
		if (strcmp(all[i].name, "cl_khr_command_buffer") == 0)
			has_properties = all[i].version >= PROPERTIES_VERSION;

	create_call *create = extension_function("clCreateCommandBufferKHR");
	commands = CREATE(create, 1, &cl.queue, NULL);
}

static void add_launch(cl_kernel kernel)
{
	size_t items = ITEMS;

	CALL(kernel_call, "clCommandNDRangeKernelKHR", commands, NULL, NULL, kernel, 1, NULL,
	     &items, NULL, IN_TURN);
	added++;
}

static void add_copy(cl_mem from, cl_mem to)
{
	static const char name[] = "clCommandCopyBufferKHR";

	if (has_properties)
		CALL(copy_call, name, commands, NULL, NULL, from, to, 0, 40, 64, IN_TURN);
	else
		CALL(old_copy_call, name, commands, NULL, from, to, 0, 40, 64, IN_TURN);
	added++;
}

static void add_fill(cl_mem buffer, cl_uint word)
{
	static const char name[] = "clCommandFillBufferKHR";

	if (has_properties)
		CALL(fill_call, name, commands, NULL, NULL, buffer, &word, 4, 128, 64, IN_TURN);
	else
		CALL(old_fill_call, name, commands, NULL, buffer, &word, 4, 128, 64, IN_TURN);
	added++;
}

static cl_event submit(cl_event after)
{
	cl_event event;

	CALL(enqueue_call, "clEnqueueCommandBufferKHR", 0, NULL, commands, after ? 1 : 0,
	     after ? &after : NULL, &event);
	return event;
}

static void complete(cl_event event)
{
	wait_for(event);
	CHECK(clFinish(cl.queue));
}

static cl_mem two_launches(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	begin();
	add_launch(kernel);
	add_launch(kernel);
	CALL(plain_call, "clFinalizeCommandBufferKHR", commands);
	return buffer;
}

static void repeated(void)
{
	cl_mem buffer = two_launches();

	complete(submit(NULL));
	complete(submit(NULL));
	CALL(plain_call, "clReleaseCommandBufferKHR", commands);
	print_buffer("advanced", buffer);
}

static void gated(void)
{
	cl_mem buffer = two_launches();
	cl_event gate = CREATE(clCreateUserEvent, cl.context), event = submit(gate);

	CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
	complete(event);
	print_buffer("advanced", buffer);
}

static void event_type(void)
{
	two_launches();

	cl_event event = submit(NULL);
	complete(event);
	print_event("submission", event);
}

static void never_submitted(void)
{
	cl_mem buffer = two_launches();

	CALL(plain_call, "clReleaseCommandBufferKHR", commands);
	launch(advance_kernel(buffer), ITEMS);
	print_buffer("advanced", buffer);
}

static void with_transfers(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernel = advance_kernel(buffer);

	begin();
	add_launch(kernel);
	add_copy(new_buffer(0, ITEMS, 1000), buffer);
	add_fill(buffer, 7);
	add_launch(kernel);
	CALL(plain_call, "clFinalizeCommandBufferKHR", commands);
	complete(submit(NULL));
	print_buffer("advanced", buffer);
}

/* A command keeps the arguments that its kernel had when it was added. */
static void changed_arguments(void)
{
	cl_mem buffers[] = {new_buffer(0, ITEMS, 0), new_buffer(0, ITEMS, 1000),
			    new_buffer(0, ITEMS, 2000)};
	cl_kernel kernel = advance_kernel(buffers[0]);

	begin();
	for (size_t i = 1; i < COUNT_OF(buffers); i++) {
		add_launch(kernel);
		SET_ARG(kernel, 0, buffers[i]);
	}
	CALL(plain_call, "clFinalizeCommandBufferKHR", commands);
	complete(submit(NULL));
	launch(kernel, ITEMS);
	for (size_t i = 0; i < COUNT_OF(buffers); i++)
		print_buffer("advanced", buffers[i]);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"repeated", repeated},
		{"gated", gated},
		{"event-type", event_type},
		{"never-submitted", never_submitted},
		{"with-transfers", with_transfers},
		{"changed-arguments", changed_arguments},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
