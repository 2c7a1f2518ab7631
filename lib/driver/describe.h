/* Turns a driver's answers into the store's records. */
#pragma once

#include "lib/base/arena.h"
#include "lib/driver/driver.h"
#include "lib/store/records.h"

/* A text of clGetProgramBuildInfo: "" if the query fails, and NULL only when memory runs out. */
const char *describe_build_text(const cl_icd_dispatch *cl, cl_program program, cl_device_id device,
				cl_program_build_info query, struct arena *arena);

/*
 * A context's properties without CL_CONTEXT_PLATFORM, in the form of queue.context_properties.
 * Check arena->failed afterwards.
 */
struct bytes describe_context(const cl_icd_dispatch *cl, cl_context context, struct arena *arena);

/* These fill in all but the record's ids, and return false when memory runs out. */
bool describe_device(const cl_icd_dispatch *cl, cl_device_id handle, struct device *device,
		     struct arena *arena);
/* `version` is the platform's, from opencl_version(). */
bool describe_kernel(const cl_icd_dispatch *cl, cl_kernel handle, unsigned version,
		     struct kernel *kernel, struct arena *arena);

/*
 * Fills in the tool's version, the command line, directory, host, rank and time of start, and the
 * environment variables that steer OpenCL loaders, drivers and tools.
 */
bool describe_process(struct run *run, struct arena *arena);

/*
 * Returns 120 for "OpenCL 1.2 ...", and 0 if the text has no version. Never call a function that is
 * newer than the platform: its slot in the dispatch table may be missing, or lead back to the
 * caller.
 */
unsigned opencl_version(const char *text);
