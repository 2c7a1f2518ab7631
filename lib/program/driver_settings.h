/* Environment variables that add no build flags, yet can change results or their timing. */
#pragma once

#include <stdbool.h>

#include "lib/store/records.h"

/* What a variable does, in a few words; NULL if it has no such effect in this run on `device`. */
const char *driver_setting_meaning(const struct run *run, const struct device *device,
				   const char *name);
