/*
 * What `debugger` preloads. It turns profiling on, and builds for debugging without the
 * application's -cl- options, all of which it takes for optimisations.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
		      const char *options, void(CL_CALLBACK *notify)(cl_program, void *),
		      void *data)
{
	char changed[4096] = "-g -cl-opt-disable", word[256];
	int length;

	for (; options && sscanf(options, "%255s%n", word, &length) == 1; options += length) {
		size_t used = strlen(changed);

		if (strncmp(word, "-cl-", 4) != 0)
			snprintf(changed + used, sizeof changed - used, " %s", word);
	}
	return NEXT(clBuildProgram)(program, count, devices, changed, notify, data);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
				      cl_command_queue_properties properties, cl_int *status)
{
	return NEXT(clCreateCommandQueue)(context, device, properties | CL_QUEUE_PROFILING_ENABLE,
					  status);
}
