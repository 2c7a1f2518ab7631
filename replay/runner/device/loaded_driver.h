/*
 * Loads a driver without an ICD loader. Only child processes do this, each for one driver:
 * different drivers conflict in one process, and none survives fork().
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"
#include "lib/driver/driver.h"

struct driver_device {
	const cl_icd_dispatch *cl;
	cl_platform_id platform;
	cl_device_id id;
	/* The platform's OpenCL version, as opencl_version() gives it. */
	unsigned version;
};

struct loaded_driver {
	/* The library's real path. */
	const char *path;
	/*
	 * Whether the library is a driver that could be asked for its devices, even if it has none.
	 */
	bool answered;
	/* The devices of all its platforms. loaded_driver_open() fails if there is none. */
	struct driver_device *devices;
	size_t device_count;
};

int loaded_driver_open(struct loaded_driver *driver, const char *library, struct arena *arena,
		       struct error *err);
