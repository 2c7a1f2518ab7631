/* Turns a driver's answers into records, for the shim and for the replay worker alike. */
#pragma once

#include "lib/base/arena.h"
#include "lib/driver/driver.h"
#include "lib/store/records.h"

/* "" if the driver will not say; NULL only when memory runs out. */
const char *describe_build_text(const cl_icd_dispatch *cl, cl_program program, cl_device_id device,
				cl_program_build_info query, struct arena *arena);

/* A context's properties but for its platform, as struct queue holds them. Sets arena->failed. */
struct bytes describe_context(const cl_icd_dispatch *cl, cl_context context, struct arena *arena);

/* The following leave the ids alone, and return false when memory runs out. */
bool describe_device(const cl_icd_dispatch *cl, cl_device_id handle, struct device *device,
		     struct arena *arena);
/* `version` is the platform's, from opencl_version(). */
bool describe_kernel(const cl_icd_dispatch *cl, cl_kernel handle, unsigned version,
		     struct kernel *kernel, struct arena *arena);

/*
 * Fills in the tool's version, the command line, place and time, and those environment variables
 * that steer OpenCL loaders, drivers and tools. False when memory runs out.
 */
bool describe_process(struct run *run, struct arena *arena);

/*
 * 120 for "OpenCL 1.2 ..."; 0 if there is no version. Never call an entry point that is newer than
 * the platform: its slot may be missing, or lead back into the caller.
 */
unsigned opencl_version(const char *text);
