/*
 * A loader layer that calls every device a GPU, so that a CPU runtime is recorded as one: through
 * pinned memory and the digest kernel. It counts the bytes read, and the digest kernel's launches,
 * into the file that POSING_COUNTS names. With POSING_REFUSES=memory it has no room for the shim's
 * buffers; with POSING_REFUSES=truth its compiler gets the digest kernel wrong.
 *
 * For replay, which uses no loader, it is also a driver: the one that POSING_DRIVER names. With
 * POSING_REFUSES=company it then admits one process at a time, as a cluster's GPUs often do.
 */
/* link: -ldl */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>

#include "lib/base/base.h"
#include "tests/programs/support/layer.h"

static cl_icd_dispatch own;
static const cl_icd_dispatch *below;
static atomic_size_t bytes_read, digest_launches;

static bool refuses(const char *what)
{
	const char *value = getenv("POSING_REFUSES");

	return value && strcmp(value, what) == 0;
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
			  size_t *size_out)
{
	cl_int status = below->clGetDeviceInfo(device, name, size, value, size_out);

	if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value)
		*(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
	return status;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
			    cl_int *status)
{
	if (!refuses("memory") || !(flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_WRITE_ONLY)))
		return below->clCreateBuffer(context, flags, size, host, status);
	if (status)
		*status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
	return NULL;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
		    const char *options, void (*callback)(cl_program, void *), void *data)
{
	if (refuses("truth") && options && strcmp(options, "-w") == 0)
		options = "-w -Dulong2=long2";
	return below->clBuildProgram(program, count, devices, options, callback, data);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
			  size_t size, void *data, cl_uint count, const cl_event *waits,
			  cl_event *event)
{
	bytes_read += size;
	return below->clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, count, waits,
					  event);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
		     const size_t *offset, const size_t *global, const size_t *local, cl_uint count,
		     const cl_event *waits, cl_event *event)
{
	char name[256] = "";

	below->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
	digest_launches += strcmp(name, "cldiverge_digest") == 0;
	return below->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
					     count, waits, event);
}

__attribute__((destructor)) static void report(void)
{
	const char *path = getenv("POSING_COUNTS");
	FILE *file = below && path ? fopen(path, "w") : NULL;

	if (!file)
		return;
	fprintf(file, "%zu %zu\n", bytes_read, digest_launches);
	fclose(file);
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *next, cl_uint *count_out,
		   const cl_icd_dispatch **table)
{
	*count_out = MIN(count, sizeof own / sizeof(void *));
	below = next;
	memcpy(&own, next, *count_out * sizeof(void *));
	own.clGetDeviceInfo = device_info;
	own.clCreateBuffer = create_buffer;
	own.clBuildProgram = build;
	own.clEnqueueReadBuffer = read_buffer;
	own.clEnqueueNDRangeKernel = launch;
	*table = &own;
	return CL_SUCCESS;
}

/* A replay's worker is killed, and so never runs the destructor. */
static cl_int finish(cl_command_queue queue)
{
	report();
	return below->clFinish(queue);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
				 const cl_device_id *devices,
				 void (*callback)(const char *, const void *, size_t, void *),
				 void *data, cl_int *status)
{
	const char *lock = getenv("POSING_COUNTS");

	if (!lock || !refuses("company") ||
	    flock(open(lock, O_RDONLY | O_CREAT | O_CLOEXEC, 0600), LOCK_EX | LOCK_NB) == 0)
		return below->clCreateContext(properties, count, devices, callback, data, status);
	*status = CL_DEVICE_NOT_AVAILABLE;
	return NULL;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint count, cl_platform_id *platforms, cl_uint *count_out)
{
	void *(*look_up)(const char *);
	__typeof__(clIcdGetPlatformIDsKHR) *list;
	cl_uint entries;

	*(void **)&look_up =
		dlsym(dlopen(getenv("POSING_DRIVER"), RTLD_LAZY), "clGetExtensionFunctionAddress");
	*(void **)&list = look_up("clIcdGetPlatformIDsKHR");

	cl_int status = list(count, platforms, count_out);
	if (status == CL_SUCCESS && platforms && !below) {
		const cl_icd_dispatch **table = (const cl_icd_dispatch **)platforms[0];

		clInitLayer(offsetof(cl_icd_dispatch, clCloneKernel) / sizeof(void *), *table,
			    &entries, table);
		own.clFinish = finish;
		own.clCreateContext = create_context;
	}
	return status;
}
