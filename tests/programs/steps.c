/*
 * steps SOURCE_FILE OPTIONS STEP...
 *
 * An application made of steps. Buffers count from 0, and N is a number of 4-byte words.
 *
 *   floats:N  doubles:N  tiny:N  whole:N  count:N  zeros:N   a buffer with such contents
 *   empty:N                               a buffer that nothing has written
 *   pad:BUFFER                            move it into a larger one, so that straying harms nothing
 *   run:KERNEL:GLOBAL:LOCAL:ARGUMENTS     sizes as 64 or 8x8, LOCAL may be "auto"; arguments as
 *                                         b0 (buffer), i7 (int), f0.5 (float), l64 (local words)
 *   read:BUFFER[:N]  fill:BUFFER  copy:FROM:TO
 *   queue                                 go on in a new queue, without waiting for the old one
 *   save:FILE  load:FILE                  keep the program's binary; use a kept one instead
 *   reload:OPTIONS                        load the program's own binary with these options
 */
#include "tests/programs/support/support.h"

#define MAX_BUFFERS 16
#define MARGIN ((size_t)4096)

static cl_mem buffers[MAX_BUFFERS];
static size_t buffer_count;
static const char *source, *options;
static cl_program program;
static cl_command_queue first_queue;

/* From 0.5 up to 2, the same in every run. */
static double next_number(void)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005u + 1442695040888963407u;
	return 0.5 + 1.5 * (double)(state >> 11) * 0x1p-53;
}

static void add_buffer(const char *kind, size_t words)
{
	void *data = calloc(words, 4);

	if (!data || buffer_count == MAX_BUFFERS)
		die("too many buffers");
	for (size_t i = 0; i < words; i++)
		if (!strcmp(kind, "floats"))
			((float *)data)[i] = (float)next_number();
		else if (!strcmp(kind, "tiny"))
			((float *)data)[i] = (float)(next_number() * 1e-39);
		else if (!strcmp(kind, "whole"))
			((float *)data)[i] = (float)(int)(next_number() * 25000);
		else if (!strcmp(kind, "doubles") && i % 2)
			((double *)data)[i / 2] = next_number();
		else if (!strcmp(kind, "count"))
			((int *)data)[i] = (int)i;

	bool is_empty = !strcmp(kind, "empty");
	buffers[buffer_count++] = CREATE(clCreateBuffer, cl.context,
					 is_empty ? CL_MEM_READ_WRITE : CL_MEM_COPY_HOST_PTR,
					 4 * words, is_empty ? NULL : data);
	free(data);
}

static void pad(cl_mem *buffer)
{
	size_t size = INFO(size_t, clGetMemObjectInfo, *buffer, CL_MEM_SIZE);
	cl_mem parent = new_buffer(0, (size + 2 * MARGIN) / sizeof(cl_uint), 0);

	CHECK(clEnqueueCopyBuffer(cl.queue, *buffer, parent, 0, MARGIN, size, 0, NULL, NULL));
	*buffer = sub_buffer(parent, MARGIN, size);
}

static cl_program built(void)
{
	return program ? program : (program = build(new_program(source), options));
}

static cl_uint read_sizes(char *text, size_t *sizes)
{
	cl_uint count = 0;

	while (text && count < 3)
		sizes[count++] = strtoul(strsep(&text, "x"), NULL, 10);
	return count;
}

static void run(char *rest)
{
	cl_kernel kernel = CREATE(clCreateKernel, built(), strsep(&rest, ":"));
	size_t global[3], local[3] = {0};
	cl_uint dimensions = read_sizes(strsep(&rest, ":"), global);

	read_sizes(strsep(&rest, ":"), local);
	for (cl_uint i = 0; rest; i++) {
		const char *word = strsep(&rest, ",");
		cl_int number = (cl_int)strtol(word + 1, NULL, 10);

		if (*word == 'b')
			SET_ARG(kernel, i, buffers[number]);
		else if (*word == 'i')
			SET_ARG(kernel, i, number);
		else if (*word == 'f')
			SET_ARG(kernel, i, strtof(word + 1, NULL));
		else
			CHECK(clSetKernelArg(kernel, i, 4 * (size_t)number, NULL));
	}
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, dimensions, NULL, global,
				     local[0] ? local : NULL, 0, NULL, NULL));
	CHECK(clReleaseKernel(kernel));
}

static void transfer(const char *verb, char *rest)
{
	cl_mem buffer = buffers[strtoul(strsep(&rest, ":"), NULL, 10)];
	size_t size = INFO(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE);
	size_t number = rest ? strtoul(rest, NULL, 10) : 0;
	void *data = malloc(size);

	if (!strcmp(verb, "read"))
		CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, rest ? 4 * number : size,
					  data, 0, NULL, NULL));
	else if (!strcmp(verb, "fill"))
		CHECK(clEnqueueFillBuffer(cl.queue, buffer, &(float){1}, 4, 0, size, 0, NULL,
					  NULL));
	else
		CHECK(clEnqueueCopyBuffer(cl.queue, buffer, buffers[number], 0, 0, size, 0, NULL,
					  NULL));
	free(data);
}

static void use_binary(const char *verb, const char *operand)
{
	size_t size;
	unsigned char *binary =
		strcmp(verb, "load") ? binary_of(built(), &size) : read_file(operand, &size);

	if (!strcmp(verb, "save")) {
		write_file(operand, binary, size);
	} else {
		program = build(CREATE(clCreateProgramWithBinary, cl.context, 1, &cl.device, &size,
				       (const unsigned char **)&binary, NULL),
				strcmp(verb, "load") ? operand : options);
	}
	free(binary);
}

int main(int argc, char **argv)
{
	size_t size;

	if (argc < 3)
		die("usage: steps SOURCE_FILE OPTIONS STEP...");
	open_device();
	first_queue = cl.queue;
	source = read_file(argv[1], &size);
	options = argv[2];
	for (int i = 3; i < argc; i++) {
		char *rest = argv[i];
		const char *verb = strsep(&rest, ":");

		if (!strcmp(verb, "queue"))
			cl.queue = new_queue(0);
		else if (!rest)
			die("%s needs an operand", verb);
		else if (!strcmp(verb, "run"))
			run(rest);
		else if (!strcmp(verb, "pad"))
			pad(&buffers[strtoul(rest, NULL, 10)]);
		else if (strstr("read fill copy", verb))
			transfer(verb, rest);
		else if (strstr("save reload", verb))
			use_binary(verb, rest);
		else
			add_buffer(verb, strtoul(rest, NULL, 10));
	}
	CHECK(clFinish(first_queue));
	CHECK(clFinish(cl.queue));
	return 0;
}
