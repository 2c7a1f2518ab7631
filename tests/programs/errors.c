/* Calls that return errors: some that the application overlooks, and some that it recovers from. */
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

static const char source[] = SOURCE(kernel void add(global uint *a, uint n) {
	a[get_global_id(0)] += n;
}) SOURCE(kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed(global uint *a) {
	a[get_global_id(0)] = 1;
});

static cl_program program;
static cl_kernel add;
static cl_mem buffer;
static cl_uint host[2 * ITEMS];

static void prepare(void)
{
	program = build(new_program(source), "-cl-kernel-arg-info");
	add = CREATE(clCreateKernel, program, "add");
	buffer = new_buffer(0, ITEMS, 0);
	SET_ARG(add, 0, buffer);
	SET_ARG(add, 1, (cl_uint){1});
}

static cl_int try_launch(cl_kernel kernel, size_t global, size_t local)
{
	return clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
}

static void refused(cl_int status)
{
	if (status == CL_SUCCESS)
		die("the driver accepted a call that it should refuse");
	printf("refused with %d\n", status);
}

static size_t too_many_items(void)
{
	return 2 * DEVICE_INFO(size_t, CL_DEVICE_MAX_WORK_GROUP_SIZE);
}

static void refuse_large_group(void)
{
	refused(try_launch(add, too_many_items(), too_many_items()));
}

static void conclude(void)
{
	launch(add, ITEMS);
	print_buffer("result", buffer);
}

static void none(void)
{
	prepare();
	conclude();
	print_buffer("again", buffer);
}

/* The same commands as `none` reach the device. */
static void large_group(void)
{
	prepare();
	conclude();
	refuse_large_group();
	print_buffer("again", buffer);
}

/* One step of a loop is lost, though the next launch of the kernel succeeds. */
static void lost_step(void)
{
	prepare();
	for (cl_uint step = 0; step < 3; step++) {
		SET_ARG(add, 1, step);
		try_launch(add, step == 1 ? 100 : 128, 64);
	}
	print_buffer("result", buffer);
}

static void required_group(void)
{
	prepare();

	cl_kernel fixed = CREATE(clCreateKernel, program, "fixed");
	SET_ARG(fixed, 0, buffer);
	refused(try_launch(fixed, ITEMS, 16));
	conclude();
}

static void unset_argument(void)
{
	prepare();

	cl_kernel other = CREATE(clCreateKernel, program, "add");
	SET_ARG(other, 0, buffer);
	refused(try_launch(other, ITEMS, 1));
	print_buffer("result", buffer);
}

/* The kernel runs with the value that it had. */
static void argument_size(void)
{
	prepare();
	refused(clSetKernelArg(add, 1, sizeof(cl_ulong), &(cl_ulong){7}));
	conclude();
}

static void long_write(void)
{
	prepare();
	refused(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 4, BYTES, host, 0, NULL, NULL));
	conclude();
}

static void long_read(void)
{
	prepare();
	launch(add, ITEMS);
	refused(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, 2 * BYTES, host, 0, NULL, NULL));
	conclude();
}

static cl_mem try_huge_buffer(void)
{
	size_t size = DEVICE_INFO(cl_ulong, CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1;
	cl_mem huge = clCreateBuffer(cl.context, 0, size, NULL, NULL);

	require(!huge, "a limit on the size of a buffer");
	return huge;
}

/* Another buffer is made after the failure, and the driver accepts NULL as an argument. */
static void null_buffer(void)
{
	cl_mem huge = try_huge_buffer();

	prepare();
	conclude();
	SET_ARG(add, 0, huge);
}

/* With other options than -cl-kernel-arg-info, PoCL does not say what a parameter is. */
static void null_buffer_undescribed(void)
{
	cl_mem huge = try_huge_buffer();

	prepare();
	conclude();
	SET_ARG(new_kernel("kernel void k(ulong n, global uint *a) {}", "k", "-w"), 1, huge);
}

static const char bad_source[] = "kernel void bad(global int *a) { a[0] = nowhere; }";

static void on_built(cl_program built, void *is_built)
{
	*(atomic_bool *)is_built = true;
}

static void build_with_callback(cl_program unbuilt)
{
	atomic_bool is_built = false;

	clBuildProgram(unbuilt, 0, NULL, NULL, on_built, &is_built);
	while (!is_built)
		usleep(1000);
}

static void bad_build_with_callback(void)
{
	prepare();
	conclude();
	build_with_callback(new_program(bad_source));
}

static void second_build_with_callback(void)
{
	cl_program good = new_program(source);

	build_with_callback(new_program(bad_source));
	build_with_callback(good);
}

static void cancelled_launch(void)
{
	cl_event gate = CREATE(clCreateUserEvent, cl.context);

	prepare();
	conclude();
	CHECK(clEnqueueNDRangeKernel(cl.queue, add, 1, NULL, &(size_t){ITEMS}, NULL, 1, &gate,
				     NULL));
	CHECK(clSetUserEventStatus(gate, CL_OUT_OF_RESOURCES));
	clFinish(cl.queue);
}

static cl_program try_bad_build(void)
{
	cl_program bad = new_program(bad_source);

	refused(clBuildProgram(bad, 0, NULL, "-DSIZE=4", NULL, NULL));
	return bad;
}

static void bad_build(void)
{
	cl_program bad = try_bad_build();

	prepare();
	conclude();
	refused(clSetKernelArg(clCreateKernel(bad, "bad", NULL), 0, sizeof buffer, &buffer));
}

static void no_launch(void)
{
	try_bad_build();
}

static void crash(void)
{
	prepare();
	refuse_large_group();
	raise(SIGKILL);
}

static void many(void)
{
	prepare();
	for (size_t i = 0; i < 3000; i++)
		clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, BYTES + i % 1000, 4, host, 0, NULL,
				    NULL);
	conclude();
}

static void smaller_group(void)
{
	prepare();
	for (size_t local = too_many_items(); try_launch(add, ITEMS, local) != CL_SUCCESS;)
		local /= 2;
	print_buffer("result", buffer);
}

/* Sizes are tried on scratch memory until one is refused. */
static void tuning(void)
{
	prepare();
	SET_ARG(add, 0, new_buffer(0, ITEMS, 0));
	for (size_t local = 1; try_launch(add, ITEMS, local) == CL_SUCCESS;)
		local *= 16;
	SET_ARG(add, 0, buffer);
	conclude();
}

#define STAGE "kernel void %s(%s) { uint i = get_global_id(0); %s }"

/*
 * The kernel with the body $FIRST is refused, and one with the body $SECOND gets its arguments.
 * Both have the parameters $PARAMETERS, and are built with $OPTIONS.
 */
static void successor(void)
{
	cl_mem in = new_buffer(0, ITEMS, 1), out = new_buffer(0, ITEMS, 0);
	char text[512];

	for (int stage = 0; stage < 2; stage++) {
		const char *name = stage ? "SECOND" : "FIRST";

		snprintf(text, sizeof text, STAGE, name, getenv("PARAMETERS"), getenv(name));

		cl_kernel kernel = new_kernel(text, name, getenv("OPTIONS"));
		SET_ARG(kernel, 0, in);
		SET_ARG(kernel, 1, out);
		SET_ARG(kernel, 2, (cl_uint){ITEMS});
		if (stage)
			launch(kernel, ITEMS);
		else
			refused(try_launch(kernel, too_many_items(), too_many_items()));
	}
	print_buffer("result", out);
}

static void probes(void)
{
	try_huge_buffer();
	try_bad_build();
	prepare();
	refused(clSetKernelArg(add, 1, sizeof(cl_ulong), &(cl_ulong){7}));
	SET_ARG(add, 1, (cl_uint){7});
	refused(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, 2 * BYTES, host, 0, NULL, NULL));
	CHECK(clEnqueueWriteBuffer(cl.queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL));
	/* This zero is not the buffer that could not be made. */
	SET_ARG(new_kernel("kernel void k(ulong n) {}", "k", "-w"), 0, (cl_ulong){0});
	conclude();
}

static void questions(void)
{
	prepare();
	conclude();
	refused(clGetDeviceInfo(cl.device, 0x7777, sizeof host, host, NULL));
	refused(clWaitForEvents(0, NULL));
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"none", none},
		{"large-group", large_group},
		{"lost-step", lost_step},
		{"required-group", required_group},
		{"unset-argument", unset_argument},
		{"argument-size", argument_size},
		{"long-write", long_write},
		{"long-read", long_read},
		{"null-buffer", null_buffer},
		{"bad-build", bad_build},
		{"null-buffer-undescribed", null_buffer_undescribed},
		{"bad-build-with-callback", bad_build_with_callback},
		{"second-build-with-callback", second_build_with_callback},
		{"cancelled-launch", cancelled_launch},
		{"no-launch", no_launch},
		{"crash", crash},
		{"many", many},
		{"smaller-group", smaller_group},
		{"tuning", tuning},
		{"successor", successor},
		{"probes", probes},
		{"questions", questions},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
