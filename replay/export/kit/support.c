#define _XOPEN_SOURCE 700
#include "support.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_DEVICES 64

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_int status;
int has_lost_device;

static const char *added_flags = "";

void die(const char *format, ...)
{
	va_list arguments;

	fflush(stdout);
	fputs("ERROR: ", stderr);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	exit(2);
}

void check(cl_int result, const char *call)
{
	if (result != CL_SUCCESS)
		die("OpenCL error %d from %s", result, call);
}

void *created(void *object, const char *function)
{
	if (!object)
		die("OpenCL error %d from %s", status, function);
	return object;
}

/* Zeroed, and with room for a NUL. */
static void *allocate(size_t size)
{
	void *memory = calloc(size + 1, 1);

	if (!memory)
		die("out of memory");
	return memory;
}

struct candidate {
	cl_device_id id;
	cl_device_type type;
	char name[256], driver[256], platform[256];
};

static size_t list_devices(struct candidate *found)
{
	cl_platform_id platforms[MAX_DEVICES];
	cl_uint platform_count = 0;
	size_t total = 0;

	clGetPlatformIDs(MAX_DEVICES, platforms, &platform_count);
	for (cl_uint p = 0; p < platform_count && p < MAX_DEVICES; p++) {
		cl_device_id ids[MAX_DEVICES];
		cl_uint count = 0;

		clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
		for (cl_uint d = 0; d < count && total < MAX_DEVICES; d++) {
			struct candidate *one = &found[total++];

			one->id = ids[d];
			clGetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof one->type, &one->type, NULL);
			clGetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof one->name, one->name, NULL);
			clGetDeviceInfo(ids[d], CL_DRIVER_VERSION, sizeof one->driver, one->driver,
					NULL);
			clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof one->platform,
					  one->platform, NULL);
		}
	}
	return total;
}

static int contains(const char *text, const char *part)
{
	for (; *text; text++) {
		size_t i = 0;

		while (part[i] &&
		       tolower((unsigned char)part[i]) == tolower((unsigned char)text[i]))
			i++;
		if (!part[i])
			return 1;
	}
	return 0;
}

/* How well a device answers to DEVICE; 0 for not at all. A platform's name wins over a device's. */
static int fit_to_wanted(const struct candidate *one, size_t index, const char *wanted)
{
	if (!wanted[strspn(wanted, "0123456789")])
		return strtoul(wanted, NULL, 10) == index;
	if (contains(one->platform, wanted) ||
	    (contains(one->platform, "Portable Computing Language") && contains("PoCL", wanted)))
		return 2;
	/* Any driver names a CPU after the processor, but "intel" asks for Intel's driver. */
	if (one->type & CL_DEVICE_TYPE_CPU &&
	    contains("Intel(R), AMD, ARM, Apple, NVIDIA, Qualcomm", wanted))
		return 0;
	return contains(one->name, wanted);
}

enum {
	FIT_NONE,
	FIT_KIND,
	FIT_MODEL,
	FIT_DRIVER
};

static int fit_to_recorded(const struct candidate *one, const struct recorded_device *recorded)
{
	if (strcmp(one->platform, recorded->platform) != 0)
		return FIT_NONE;
	if (!strcmp(one->name, recorded->name))
		return strcmp(one->driver, recorded->driver) ? FIT_MODEL : FIT_DRIVER;
	return one->type & recorded->type & ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT ? FIT_KIND
										    : FIT_NONE;
}

/* A hash stands for the name, which need not travel with a bug report. */
static int is_on_host(cl_uint host)
{
	char name[256] = "";
	cl_uint hash = 0;

	gethostname(name, sizeof name - 1);
	for (const char *at = name; *at; at++)
		hash = 31 * hash + (unsigned char)*at;
	return hash == host;
}

static const struct candidate *choose(const char *wanted, const struct recorded_device *recorded)
{
	static struct candidate found[MAX_DEVICES];
	size_t count = list_devices(found), matches = 0, chosen = 0;
	int best = 1;

	if (!count)
		die("there is no OpenCL device");
	for (size_t i = count; i-- > 0;) {
		int fit = *wanted ? fit_to_wanted(&found[i], i, wanted)
				  : fit_to_recorded(&found[i], recorded);

		if (fit < best)
			continue;
		matches = fit > best ? 1 : matches + 1;
		best = fit;
		chosen = i;
	}
	if (matches == 1 || (!*wanted && best >= FIT_MODEL))
		return &found[chosen];
	if (!*wanted && count == 1) {
		has_lost_device = is_on_host(recorded->host);
		return found;
	}
	for (size_t i = 0; i < count; i++)
		printf("%zu: %s (%s)\n", i, found[i].name, found[i].platform);
	if (!*wanted)
		die("the recorded device, %s (%s), is not here; give one of these as DEVICE",
		    recorded->name, recorded->platform);
	die("'%s' matches %zu of these devices", wanted, matches);
}

void open_device(int argc, char **argv, struct recorded_device recorded)
{
	if (argc > 3 || (argc > 1 && argv[1][0] == '-'))
		die("usage: %s [DEVICE [FLAGS]]", argv[0]);

	const struct candidate *chosen = choose(argc > 1 ? argv[1] : "", &recorded);
	/* What was printed must not be lost if the driver crashes. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("Device:   %s (%s), driver %s\n", chosen->name, chosen->platform, chosen->driver);
	printf("Recorded: %s, driver %s\n", recorded.name, recorded.driver);
	if (argc > 2 && *argv[2])
		printf("Added:    %s\n", added_flags = argv[2]);
	device = chosen->id;
	context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
	queue = CREATE(clCreateCommandQueue, context, device, 0);
}

void require_version(int version, const char *feature)
{
	char text[256] = "";

	clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof text, text, NULL);
	/* "OpenCL 1.2 ..." */
	if (100 * (text[7] - '0') + 10 * (text[9] - '0') < version)
		die("%s needs OpenCL %d.%d, but the device has %s", feature, version / 100,
		    version / 10 % 10, text);
}

void *load_file(const char *path, size_t *size)
{
	FILE *file = fopen(path, "rb");
	long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;

	if (length < 0)
		die("cannot read %s; run the program in its own folder", path);

	void *bytes = allocate((size_t)length);
	rewind(file);
	if (fread(bytes, 1, (size_t)length, file) != (size_t)length)
		die("cannot read %s", path);
	fclose(file);
	if (size)
		*size = (size_t)length;
	return bytes;
}

void *load(const char *path, size_t size)
{
	size_t found;
	void *bytes = load_file(path, &found);

	if (found != size)
		die("%s has %zu bytes instead of %zu", path, found, size);
	return bytes;
}

cl_program load_source(const char *path)
{
	size_t size;
	const char *text = load_file(path, &size);

	return CREATE(clCreateProgramWithSource, context, 1, &text, &size);
}

cl_program load_binary(const char *path)
{
	size_t size;
	const unsigned char *bytes = load_file(path, &size);

	if (*added_flags)
		printf("Warning:  FLAGS cannot change %s, which is already compiled\n", path);
	return CREATE(clCreateProgramWithBinary, context, 1, &device, &size, &bytes, NULL);
}

const char *with_flags(const char *options)
{
	char *all = allocate(strlen(options) + 1 + strlen(added_flags));

	sprintf(all, "%s%s%s", options, *options && *added_flags ? " " : "", added_flags);
	return all;
}

void enter_folder(const char *path)
{
	static int start = -1;

	if (start < 0)
		start = open(".", O_RDONLY);
	if ((path ? chdir(path) : fchdir(start)) != 0)
		die("cannot enter the folder of the included files");
}

void check_build(cl_program program, cl_int result)
{
	size_t size = 0;

	if (program)
		clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

	char *log = allocate(size);
	if (size)
		clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
	if (log[strspn(log, " \n")])
		printf("Build log:\n%s\n", log);
	free(log);
	check(result, "the build");
}

void *read_buffer(cl_mem buffer, size_t size)
{
	void *bytes = allocate(size);

	CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
	return bytes;
}

void *read_image(cl_mem image, size_t width, size_t height, size_t depth, size_t size)
{
	size_t origin[3] = {0}, region[3] = {width, height, depth};
	void *bytes = allocate(size);

	CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, bytes, 0, NULL,
				 NULL));
	return bytes;
}

cl_mem sub_buffer(cl_mem buffer, size_t offset, size_t size)
{
	cl_buffer_region region = {offset, size};
	cl_uint bits = 0;

	clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
	if (bits && 8 * offset % bits)
		printf("Warning:  a sub-buffer starts at byte %zu, but this device wants multiples "
		       "of %u\n",
		       offset, bits / 8);
	free(read_buffer(buffer, 1));
	return CREATE(clCreateSubBuffer, buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
		      &region);
}
