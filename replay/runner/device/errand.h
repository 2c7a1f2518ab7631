/* Has a short job done on a recorded device, if this machine has it, in a process of its own. */
#pragma once

#include "lib/store/records.h"
#include "replay/runner/device/icd.h"
#include "replay/runner/device/loaded_driver.h"

struct errand {
	const struct device *device;
	/*
	 * Runs in the child, without the variables that add build flags, and need release nothing.
	 * False if the job failed.
	 */
	bool (*run)(const struct driver_device *on, const void *context, void *data);
	const void *context;
	/* What `run` changes there is copied back from the child. */
	void *data;
	size_t size;
};

/* Uses the first of `icds` that has the device, under the same version of its driver. */
int errand_run(const struct errand *errand, struct icds icds, struct error *err);
