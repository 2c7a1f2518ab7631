/* The ways of making programs and kernels from source. */
#include <semaphore.h>
#include <unistd.h>

#include "tests/programs/support/support.h"

/* A length of 0 means up to the NUL; the others stop short of it. The text is gone by the build. */
static void strings(void)
{
	char head[] = "kernel void advance(global uint *a)UNUSED";
	const char *parts[] = {TUNABLE(), head, "{ a[get_global_id(0)] *= FAC", "TOR; }UNUSED"};
	size_t lengths[] = {0, strlen(head) - strlen("UNUSED"), 0, strlen("TOR; }")};
	cl_program program = CREATE(clCreateProgramWithSource, cl.context, 4, parts, lengths);

	memset(head, '?', sizeof head);
	run_advance(build(program, NULL));
}

/* Operands: source, options, and perhaps a file to rename to another before a second build. */
static void given(void)
{
	run_advance(build(new_program(operands[0]), operands[1]));
	if (!operands[2])
		return;
	if (rename(operands[2], operands[3]) < 0)
		die("cannot rename %s", operands[2]);
	run_advance(build(new_program(operands[0]), operands[1]));
}

static void changed_directory(void)
{
	if (chdir(operands[2]) < 0)
		die("cannot enter %s", operands[2]);
	run_advance(build(new_program(operands[0]), operands[1]));
}

static cl_program compile(const char *source, const char *options)
{
	const char *names[] = {"step.h", "detail/factor.h"};
	cl_program headers[] = {new_program("uint step_of(uint x);\n"), new_program(TUNABLE())};
	cl_program program = new_program(source);

	CHECK(clCompileProgram(program, 0, NULL, options, 2, headers, names, NULL, NULL));
	CHECK(clReleaseProgram(headers[0]));
	CHECK(clReleaseProgram(headers[1]));
	return program;
}

static void link_and_run(bool through_library)
{
	cl_program parts[] = {
		compile("#include \"step.h\"\n"
			"kernel void advance(global uint *a)\n"
			"{ a[get_global_id(0)] = step_of(a[get_global_id(0)]) + EXTRA; }\n",
			"-DEXTRA=10"),
		compile("#include \"step.h\"\n#include \"detail/factor.h\"\n"
			"uint step_of(uint x) { return x * FACTOR + EXTRA; }\n",
			"-DEXTRA=200"),
	};

	if (through_library)
		parts[1] = CREATE(clLinkProgram, cl.context, 0, NULL, "-create-library", 1,
				  &parts[1], NULL, NULL);

	cl_program program = CREATE(clLinkProgram, cl.context, 0, NULL, NULL, 2, parts, NULL, NULL);
	CHECK(clReleaseProgram(parts[0]));
	CHECK(clReleaseProgram(parts[1]));
	run_advance(program);
}

static void linked(void)
{
	link_and_run(false);
}

static void library(void)
{
	link_and_run(true);
}

static sem_t notified;

static void CL_CALLBACK on_built(cl_program program, void *kernel)
{
	printf("notified of status %d\n", INFO(cl_build_status, clGetProgramBuildInfo, program,
					       cl.device, CL_PROGRAM_BUILD_STATUS));
	*(cl_kernel *)kernel = CREATE(clCreateKernel, program, "advance");
	sem_post(&notified);
}

static void launch_when_notified(const cl_kernel *kernel)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	sem_wait(&notified);
	SET_ARG(*kernel, 0, buffer);
	launch(*kernel, ITEMS);
	print_buffer("advanced", buffer);
}

/* The kernel is made inside the callback, perhaps before clBuildProgram has returned. */
static void build_callback(void)
{
	cl_kernel kernel;

	sem_init(&notified, 0, 0);
	CHECK(clBuildProgram(new_program(advance_source), 0, NULL, NULL, on_built, &kernel));
	launch_when_notified(&kernel);
}

/* Here the callback sees the program before the application does. */
static void link_callback(void)
{
	cl_program object = compile(advance_source, NULL);
	cl_kernel kernel;

	sem_init(&notified, 0, 0);
	CREATE(clLinkProgram, cl.context, 0, NULL, NULL, 1, &object, on_built, &kernel);
	launch_when_notified(&kernel);
}

static void rebuilt(void)
{
	cl_program program = new_program(advance_source);

	run_advance(build(program, NULL));
	CHECK(clFinish(cl.queue));
	/* A runtime may hold the kernel for a moment after its last launch. */
	while (clBuildProgram(program, 0, NULL, "-DFACTOR=7", NULL, NULL) == CL_INVALID_OPERATION)
		usleep(1000);
	run_advance(program);
}

static void failed(void)
{
	cl_program program = new_program("#ifndef MENDED\n#error not mended\n#endif\n" TUNABLE(
		kernel void advance(global uint * a) { a[get_global_id(0)] *= FACTOR; }));
	cl_int status;

	printf("build: %d\n", clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	clCreateKernel(program, "advance", &status);
	printf("kernel: %d\n", status);
	run_advance(build(program, "-DMENDED"));
}

/* A refused rebuild leaves the program, and so its kernels, as they were. */
static void refused_rebuild(void)
{
	cl_program program = build(new_program(advance_source), NULL);
	cl_kernel attached = CREATE(clCreateKernel, program, "advance");

	require(clBuildProgram(program, 0, NULL, "-DFACTOR=7", NULL, NULL) == CL_INVALID_OPERATION,
		"the check for rebuilding a program that has kernels");
	run_advance(program);
	CHECK(clReleaseKernel(attached));
}

static const char two_kernels[] = TUNABLE(kernel void add(global uint *a, uint n) {
	a[get_global_id(0)] += n * FACTOR;
}) SOURCE(kernel void flip(global uint *a, uint n) { a[get_global_id(0)] ^= n * FACTOR; });

static void all_kernels(void)
{
	cl_mem buffer = new_buffer(0, ITEMS, 0);
	cl_kernel kernels[2];

	CHECK(clCreateKernelsInProgram(build(new_program(two_kernels), NULL), 2, kernels, NULL));
	for (size_t i = 0; i < 2; i++) {
		SET_ARG(kernels[i], 0, buffer);
		SET_ARG(kernels[i], 1, 11u);
		launch(kernels[i], ITEMS);
	}
	print_buffer("both", buffer);
}

/* A clone starts with the original's arguments, and then they part. */
static void cloned(void)
{
	require(platform_version() >= 210, "clCloneKernel");

	cl_kernel original = new_kernel(two_kernels, "add", NULL);
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	SET_ARG(original, 0, buffer);
	SET_ARG(original, 1, 1u);
	cl_kernel clone = CREATE(clCloneKernel, original);
	SET_ARG(original, 1, 20u);
	launch(clone, ITEMS);
	SET_ARG(clone, 1, 300u);
	launch(original, ITEMS);
	CHECK(clReleaseKernel(original));
	launch(clone, ITEMS);
	print_buffer("added", buffer);
}

/* The runtime's allocator hands out the same addresses for objects that differ each time. */
static void reused_handles(void)
{
	for (cl_uint round = 0; round < 8; round++) {
		cl_kernel kernel =
			round % 2 ? new_kernel(two_kernels, "flip", NULL) : advance_kernel(NULL);
		cl_mem buffer = new_buffer(0, ITEMS + round, round);
		cl_command_queue queue = new_queue(0);

		SET_ARG(kernel, 0, buffer);
		if (round % 2)
			SET_ARG(kernel, 1, round);
		CHECK(clReleaseEvent(launch_after(queue, kernel, ITEMS, NULL)));
		CHECK(clFinish(queue));
		print_buffer("round", buffer);
		CHECK(clReleaseCommandQueue(queue));
		CHECK(clReleaseKernel(kernel));
		CHECK(clReleaseMemObject(buffer));
	}
}

/* Each launch depends on the one before through memory that no argument names. */
static void program_variable(void)
{
	require(has_c_feature("__opencl_c_program_scope_global_variables"),
		"program-scope variables");

	cl_kernel kernel =
		new_kernel("global uint total = 5;\n"
			   "kernel void tally(global uint *a) { a[0] = total += a[1]; }\n",
			   "tally", "-cl-std=CL3.0");
	cl_mem buffer = new_buffer(0, 2, 100);

	SET_ARG(kernel, 0, buffer);
	for (int i = 0; i < 3; i++)
		launch(kernel, 1);
	print_buffer("total", buffer);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"strings", strings},
		{"given", given},
		{"changed-directory", changed_directory},
		{"linked", linked},
		{"library", library},
		{"build-callback", build_callback},
		{"link-callback", link_callback},
		{"rebuilt", rebuilt},
		{"failed", failed},
		{"refused-rebuild", refused_rebuild},
		{"all-kernels", all_kernels},
		{"cloned", cloned},
		{"reused-handles", reused_handles},
		{"program-variable", program_variable},
		{0},
	};

	return run_scenario(argc, argv, scenarios);
}
