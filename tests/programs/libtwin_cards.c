/*
 * A driver with two cards of one model, made of the PoCL that TWINS_RUNTIME names, which must run
 * with two devices. The second card is faulty: it compiles with -DFACTOR=4.
 *
 * TWINS_EXTENSIONS are added to the cards' own, and decide how the cards can be told apart.
 * TWINS_TYPE=gpu makes them GPUs, and TWINS_DRIVER is their driver's version. With TWINS_ICD=2 the
 * functions can be had only as cl_khr_icd 2.0 says.
 *
 * The first build makes the file TWINS_LOSS, and later processes then lack the first card.
 * Any context property is accepted. In a context that initialises memory, ZEROED is defined.
 */
/* link: -ldl -Wl,-Bsymbolic */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/driver/entry_points.h"

#define ICD2_TAG ((void *)0x4F50454E434C3331)

static cl_icd_dispatch real, own;
static cl_device_id cards[2];
static cl_context_properties properties[16];
static size_t properties_size;
static bool initializes_memory;

static const char *setting(const char *name)
{
	return getenv(name) ? getenv(name) : "";
}

static cl_int answer(const void *data, size_t data_size, size_t size, void *value, size_t *size_out)
{
	if (value && size < data_size)
		return CL_INVALID_VALUE;
	if (value)
		memcpy(value, data, data_size);
	if (size_out)
		*size_out = data_size;
	return CL_SUCCESS;
}

static cl_int device_info(cl_device_id device, cl_device_info query, size_t size, void *value,
			  size_t *size_out)
{
	uint8_t number = device == cards[1];
	const uint8_t uuid[CL_UUID_SIZE_KHR] = {0xab, [15] = number};
	const cl_uint bus_info[4] = {0, 0x3a + number, 0, 1};
	const uint8_t topology[24] = {1, [21] = 0xc1 + number};
	const cl_device_type gpu = CL_DEVICE_TYPE_GPU;
	char text[8192], extensions[4096] = "";

	if (query == CL_DEVICE_UUID_KHR)
		return answer(uuid, sizeof uuid, size, value, size_out);
	if (query == CL_DEVICE_PCI_BUS_INFO_KHR)
		return answer(bus_info, sizeof bus_info, size, value, size_out);
	if (query == CL_DEVICE_TOPOLOGY_AMD)
		return answer(topology, sizeof topology, size, value, size_out);
	if (query == CL_DEVICE_TYPE && strcmp(setting("TWINS_TYPE"), "gpu") == 0)
		return answer(&gpu, sizeof gpu, size, value, size_out);
	if (query == CL_DEVICE_NAME) {
		snprintf(text, sizeof text, "AMD Twin%s", setting("TWINS_TYPE"));
	} else if (query == CL_DRIVER_VERSION) {
		snprintf(text, sizeof text, "v%s", setting("TWINS_DRIVER"));
	} else if (query == CL_DEVICE_EXTENSIONS) {
		real.clGetDeviceInfo(device, query, sizeof extensions, extensions, NULL);
		snprintf(text, sizeof text, "%s %s", setting("TWINS_EXTENSIONS"), extensions);
	} else {
		return real.clGetDeviceInfo(device, query, size, value, size_out);
	}
	return answer(text, strlen(text) + 1, size, value, size_out);
}

/* With TWINS_FIRST=1, an application that asks for one card gets the second. */
static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
			   cl_device_id *devices, cl_uint *count)
{
	cl_int status = real.clGetDeviceIDs(platform, type, room, devices, count);
	bool is_lost = access(setting("TWINS_LOSS"), F_OK) == 0;

	if (status != CL_SUCCESS || !devices)
		return status;
	if (is_lost || (room == 1 && *setting("TWINS_FIRST") == '1'))
		devices[0] = cards[1];
	if (is_lost && count)
		*count = 1;
	return status;
}

static cl_context create_context(const cl_context_properties *given, cl_uint count,
				 const cl_device_id *devices, context_callback *callback,
				 void *data, cl_int *status)
{
	size_t length = 0;

	for (; given && given[length]; length += 2)
		initializes_memory |= given[length] == CL_CONTEXT_MEMORY_INITIALIZE_KHR;
	properties_size = given ? (length + 1) * sizeof *given : 0;
	if (given)
		memcpy(properties, given, properties_size);
	return real.clCreateContext(NULL, count, devices, callback, data, status);
}

static cl_int context_info(cl_context context, cl_context_info query, size_t size, void *value,
			   size_t *size_out)
{
	if (query == CL_CONTEXT_PROPERTIES)
		return answer(properties, properties_size, size, value, size_out);
	return real.clGetContextInfo(context, query, size, value, size_out);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
		    const char *options, program_callback *callback, void *data)
{
	cl_device_id device = NULL;
	char all[4096];

	if (*setting("TWINS_LOSS"))
		close(creat(setting("TWINS_LOSS"), 0600));
	real.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof device, &device, NULL);
	snprintf(all, sizeof all, "%s %s %s", options ? options : "",
		 initializes_memory ? "-DZEROED" : "", device == cards[1] ? "-DFACTOR=4" : "");
	return real.clBuildProgram(program, count, devices, all, callback, data);
}

/* The fault must not show in the options. */
static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info query,
			 size_t size, void *value, size_t *size_out)
{
	if (query == CL_PROGRAM_BUILD_OPTIONS)
		return CL_INVALID_VALUE;
	return real.clGetProgramBuildInfo(program, device, query, size, value, size_out);
}

static void take_over(cl_platform_id platform)
{
	cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
	size_t lead = (uintptr_t)table % sysconf(_SC_PAGESIZE);

	if (mprotect((char *)table - lead, lead + sizeof *table, PROT_READ | PROT_WRITE) != 0)
		abort();
	own = real = *table;
	real.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, cards, NULL);
	own.clGetDeviceIDs = list_devices;
	own.clGetDeviceInfo = device_info;
	own.clCreateContext = create_context;
	own.clGetContextInfo = context_info;
	own.clBuildProgram = build;
	own.clGetProgramBuildInfo = build_info;
	*table = own;
	if (*setting("TWINS_ICD") != '2')
		return;
	memset(table, 0, sizeof *table);
	*(void **)&table->clGetPlatformIDs = ICD2_TAG;
	*(void **)&table->clUnloadCompiler = ICD2_TAG;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	void *runtime = dlopen(getenv("TWINS_RUNTIME"), RTLD_NOW | RTLD_LOCAL);
	void *(*find)(const char *) = dlsym(runtime, "clGetExtensionFunctionAddress");
	cl_int status = ((__typeof__(clIcdGetPlatformIDsKHR) *)find("clIcdGetPlatformIDsKHR"))(
		room, platforms, count);

	if (status == CL_SUCCESS && platforms && !real.clBuildProgram)
		take_over(*platforms);
	return status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void *value,
			 size_t *size_out)
{
	return real.clGetPlatformInfo(platform, query, size, value, size_out);
}

static void *function_address(cl_platform_id platform, const char *wanted)
{
	(void)platform;
#define MATCH(name, ...) \
	if (strcmp(wanted, #name) == 0) \
		return (void *)own.name;
	ENTRY_POINTS(MATCH, MATCH)
	return NULL;
}

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
	(void)platform, (void)data;
	return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name)
{
	if (strcmp(name, "clGetPlatformInfo") == 0)
		return clGetPlatformInfo;
	if (strcmp(name, "clIcdGetFunctionAddressForPlatformKHR") == 0)
		return function_address;
	if (strcmp(name, "clIcdSetPlatformDispatchDataKHR") == 0)
		return set_dispatch_data;
	return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? clIcdGetPlatformIDsKHR : NULL;
}
