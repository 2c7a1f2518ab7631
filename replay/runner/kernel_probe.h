/*
 * Probes: small programs of our own that ask a device something. runner_probe() builds one like a
 * recorded launch's program. The functions here need no launch. Each opens a runner of its own, on
 * the first driver that has the recorded device at the recorded driver version. That runner's
 * worker lacks the variables through which a driver takes flags.
 */
#pragma once

#include "lib/base/error.h"
#include "lib/clc/predefined.h"
#include "replay/runner/device/icd.h"

/* A kernel of our own, named PROBE_KERNEL, with one buffer as its argument. */
struct probe {
	const char *source;
	/* If set, the source is appended to the program's own, and sees its macros. */
	bool is_appended;
	/* The buffer. Without data it holds zeros. */
	struct bytes data;
	uint64_t work_items;
};

#define PROBE_KERNEL "cldiverge_probe"

/* Builds the probe without options and runs it. Returns its buffer afterwards; NULL on failure. */
const void *probe_recorded_device(struct icds icds, const struct device *device,
				  const struct probe *probe, struct arena *arena,
				  struct error *err);
/* The kernel_lister for types_open(). It builds a program, and runs nothing. */
bool probe_list_kernels(const struct kernel_query *query, bool *exists);
