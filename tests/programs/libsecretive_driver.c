/*
 * A driver that appends the flags in SECRET_FLAGS to every build and reports none of them, as one
 * with a configuration file may. It is PoCL, named by SECRET_RUNTIME, with a changed dispatch
 * table. SECRET_NAME can give its platform a vendor's name.
 */
/* link: -ldl -Wl,-Bsymbolic */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/driver/driver.h"

static cl_icd_dispatch real;
static char asked[4096];

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
		    const char *options, void(CL_CALLBACK *callback)(cl_program, void *),
		    void *data)
{
	char all[2 * sizeof asked];

	snprintf(asked, sizeof asked, "%s", options ? options : "");
	snprintf(all, sizeof all, "%s %s", asked,
		 getenv("SECRET_FLAGS") ? getenv("SECRET_FLAGS") : "");
	return real.clBuildProgram(program, count, devices, all, callback, data);
}

static cl_int answer(const char *text, size_t size, void *value, size_t *size_out)
{
	if (value)
		snprintf(value, size, "%s", text);
	if (size_out)
		*size_out = strlen(text) + 1;
	return CL_SUCCESS;
}

static cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info query,
			 size_t size, void *value, size_t *size_out)
{
	if (query == CL_PROGRAM_BUILD_OPTIONS)
		return answer(asked, size, value, size_out);
	return real.clGetProgramBuildInfo(program, device, query, size, value, size_out);
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info query, size_t size, void *value,
			 size_t *size_out)
{
	const char *name = getenv("SECRET_NAME");

	if (query == CL_PLATFORM_NAME)
		return answer(name ? name : "Secretive", size, value, size_out);
	return real.clGetPlatformInfo(platform, query, size, value, size_out);
}

static void take_over(cl_icd_dispatch *table)
{
	size_t lead = (uintptr_t)table % sysconf(_SC_PAGESIZE);

	if (mprotect((char *)table - lead, lead + sizeof *table, PROT_READ | PROT_WRITE) != 0)
		abort();
	real = *table;
	table->clBuildProgram = build;
	table->clGetProgramBuildInfo = build_info;
	table->clGetPlatformInfo = clGetPlatformInfo;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
	void *runtime = dlopen(getenv("SECRET_RUNTIME"), RTLD_NOW | RTLD_LOCAL);
	void *(*find)(const char *) = dlsym(runtime, "clGetExtensionFunctionAddress");
	cl_int status = ((__typeof__(clIcdGetPlatformIDsKHR) *)find("clIcdGetPlatformIDsKHR"))(
		room, platforms, count);

	if (status == CL_SUCCESS && platforms && !real.clBuildProgram)
		take_over(*(cl_icd_dispatch **)*platforms);
	return status;
}

void *clGetExtensionFunctionAddress(const char *name)
{
	if (strcmp(name, "clGetPlatformInfo") == 0)
		return clGetPlatformInfo;
	return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? clIcdGetPlatformIDsKHR : NULL;
}
