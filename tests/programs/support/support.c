#include "tests/programs/support/support.h"

#include <stdarg.h>
#include <sys/stat.h>

struct opencl cl;
char **operands;
const char advance_source[] = TUNABLE(kernel void advance(global uint *a) {
	a[get_global_id(0)] = a[get_global_id(0)] * FACTOR + 1;
});

int run_scenario(int argc, char **argv, const struct scenario *scenarios)
{
	/* Some scenarios fork, and some are killed. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	for (const struct scenario *scenario = scenarios; argc > 1 && scenario->name; scenario++) {
		if (strcmp(scenario->name, argv[1]) != 0)
			continue;
		operands = argv + 2;
		open_device();
		scenario->run();
		return 0;
	}
	fprintf(stderr, "usage: %s SCENARIO, one of:\n", argv[0]);
	for (; scenarios->name; scenarios++)
		fprintf(stderr, "  %s\n", scenarios->name);
	return 1;
}

void open_device(void)
{
	CHECK(clGetPlatformIDs(1, &cl.platform, NULL));
	CHECK(clGetDeviceIDs(cl.platform, CL_DEVICE_TYPE_ALL, 1, &cl.device, NULL));
	cl.context = CREATE(clCreateContext, NULL, 1, &cl.device, NULL, NULL);
	cl.queue = new_queue(0);
}

void check_status(cl_int status, const char *what, const char *file, int line)
{
	if (status != CL_SUCCESS)
		die("%s:%d: %s gave %d", file, line, what, status);
}

void die(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(1);
}

void require(bool present, const char *feature)
{
	if (present)
		return;
	printf("the device lacks %s\n", feature);
	exit(EXIT_SKIP);
}

int platform_version(void)
{
	char text[512], *end;

	CHECK(clGetPlatformInfo(cl.platform, CL_PLATFORM_VERSION, sizeof text, text, NULL));
	long major = strtol(text + strlen("OpenCL "), &end, 10);
	return (int)(major * 100 + strtol(end + 1, NULL, 10) * 10);
}

bool is_nvidia(void)
{
	return DEVICE_INFO(cl_uint, CL_DEVICE_VENDOR_ID) == 0x10de;
}

bool has_extension(const char *name)
{
	char names[16384], *rest = names;

	CHECK(clGetDeviceInfo(cl.device, CL_DEVICE_EXTENSIONS, sizeof names, names, NULL));
	while (rest)
		if (strcmp(strsep(&rest, " "), name) == 0)
			return true;
	return false;
}

bool has_c_feature(const char *name)
{
	cl_name_version features[256];
	size_t size = 0;

	if (platform_version() >= 300)
		CHECK(clGetDeviceInfo(cl.device, CL_DEVICE_OPENCL_C_FEATURES, sizeof features,
				      features, &size));
	for (size_t i = 0; i < size / sizeof *features; i++)
		if (strcmp(features[i].name, name) == 0)
			return true;
	return false;
}

cl_device_svm_capabilities svm_capabilities(void)
{
	if (platform_version() < 200)
		return 0;
	return DEVICE_INFO(cl_device_svm_capabilities, CL_DEVICE_SVM_CAPABILITIES);
}

void *extension_function(const char *name)
{
	void *function = clGetExtensionFunctionAddressForPlatform(cl.platform, name);

	require(function, name);
	return function;
}

/* Reads enough through a queue for the shim to set up all that it may for it. */
static cl_command_queue warmed(cl_command_queue queue)
{
	const size_t origin[3] = {0}, size[3] = {MIB(4), 1, 1};
	void *host = calloc(1, size[0]);
	cl_mem buffer = CREATE(clCreateBuffer, cl.context, CL_MEM_COPY_HOST_PTR, size[0], host);

	for (int i = 0; i < 16; i++)
		CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, size, 0, 0, 0,
					      0, host, 0, NULL, NULL));
	CHECK(clReleaseMemObject(buffer));
	free(host);
	return queue;
}

cl_command_queue new_queue(cl_command_queue_properties properties)
{
	require(!(properties &
		  ~DEVICE_INFO(cl_command_queue_properties, CL_DEVICE_QUEUE_PROPERTIES)),
		"such queues");

	cl_command_queue queue = CREATE(clCreateCommandQueue, cl.context, cl.device, properties);
	return getenv("WARM_QUEUES") ? warmed(queue) : queue;
}

cl_program new_program(const char *source)
{
	return CREATE(clCreateProgramWithSource, cl.context, 1, &source, NULL);
}

cl_program build(cl_program program, const char *options)
{
	static char log[65536];
	cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);

	if (status == CL_SUCCESS)
		return program;
	clGetProgramBuildInfo(program, cl.device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
	die("the build gave %d:\n%s", status, log);
}

cl_kernel new_kernel(const char *source, const char *name, const char *options)
{
	cl_program program = build(new_program(source), options);
	cl_kernel kernel = CREATE(clCreateKernel, program, name);

	CHECK(clReleaseProgram(program));
	return kernel;
}

cl_kernel advance_kernel(cl_mem buffer)
{
	cl_kernel kernel = new_kernel(advance_source, "advance", NULL);

	if (buffer)
		SET_ARG(kernel, 0, buffer);
	return kernel;
}

void count_from(cl_uint *values, size_t count, cl_uint first)
{
	for (size_t i = 0; i < count; i++)
		values[i] = first + (cl_uint)i;
}

static void *allocate(size_t size)
{
	void *memory = malloc(size);

	if (!memory)
		die("out of memory");
	return memory;
}

cl_mem new_buffer(cl_mem_flags flags, size_t count, cl_uint first)
{
	cl_uint *values = allocate(count * sizeof *values);

	count_from(values, count, first);
	cl_mem buffer = CREATE(clCreateBuffer, cl.context, flags | CL_MEM_COPY_HOST_PTR,
			       count * sizeof *values, values);
	free(values);
	return buffer;
}

cl_mem sub_buffer(cl_mem parent, size_t offset, size_t size)
{
	cl_buffer_region region = {offset, size};

	return CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void launch(cl_kernel kernel, size_t items)
{
	CHECK(clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

cl_event launch_after(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after)
{
	cl_event event;

	CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, after ? 1 : 0,
				     after ? &after : NULL, &event));
	return event;
}

void wait_for(cl_event event)
{
	CHECK(clWaitForEvents(1, &event));
}

void run_advance(cl_program program)
{
	cl_kernel kernel = CREATE(clCreateKernel, program, "advance");
	cl_mem buffer = new_buffer(0, ITEMS, 0);

	SET_ARG(kernel, 0, buffer);
	launch(kernel, ITEMS);
	print_buffer("advanced", buffer);
	CHECK(clReleaseKernel(kernel));
	CHECK(clReleaseMemObject(buffer));
}

void *read_file(const char *path, size_t *size)
{
	FILE *in = fopen(path, "rb");
	struct stat info;

	if (!in || fstat(fileno(in), &info) != 0)
		die("cannot read %s", path);

	char *data = allocate(info.st_size + 1);
	*size = fread(data, 1, info.st_size, in);
	data[*size] = '\0';
	fclose(in);
	return data;
}

unsigned char *binary_of(cl_program program, size_t *size)
{
	*size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);

	unsigned char *binary = allocate(*size);
	CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
	return binary;
}

void write_file(const char *path, const void *data, size_t size)
{
	FILE *out = fopen(path, "wb");

	if (!out || fwrite(data, 1, size, out) != size || fclose(out) != 0)
		die("cannot write %s", path);
}

void print_bytes(const char *label, const void *data, size_t size)
{
	const unsigned char *bytes = data;
	unsigned low = 1, high = 0;

	for (size_t i = 0; i < size; i++) {
		low = (low + bytes[i]) % 65521;
		high = (high + low) % 65521;
	}
	printf("%s: %zu bytes, adler32 %08x\n", label, size, high << 16 | low);
}

void print_buffer(const char *label, cl_mem buffer)
{
	size_t size = INFO(size_t, clGetMemObjectInfo, buffer, CL_MEM_SIZE);
	void *data = allocate(size);

	CHECK(clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, size, data, 0, NULL, NULL));
	print_bytes(label, data, size);
	free(data);
}

void print_event(const char *label, cl_event event)
{
	printf("%s: type %#x, status %d\n", label,
	       INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
	       INFO(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS));
}
