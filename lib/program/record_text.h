/* The range of a launch and the name of a device, as text. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

/* "1024x768" */
const char *dimensions_text(const uint64_t *sizes, uint64_t dimensions, struct arena *arena);
/* "global 1024x768, local 16x16" */
const char *geometry_text(const struct launch *launch, struct arena *arena);
/* Name, platform and driver. */
const char *device_text(const struct device *device, struct arena *arena);
