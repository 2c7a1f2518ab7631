/*
 * Loads a vendor's library without an ICD loader. Only children do this, once each: runtimes do
 * not get along in one process, and do not survive fork().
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
	/* The platform's, from opencl_version(). */
	unsigned version;
};

struct loaded_driver {
	/* The library's real path. */
	const char *path;
	/* Whether it is a driver that could be asked for its devices, even if it has none. */
	bool answered;
	/* Of all its platforms; at least one. */
	struct driver_device *devices;
	size_t device_count;
};

int loaded_driver_open(struct loaded_driver *driver, const char *library, struct arena *arena,
		       struct error *err);
