/* A device of this machine as JSON. */
#pragma once

#include <jansson.h>

#include "replay/runner/device/catalog.h"

/* A device, what it can do, and where it is on this machine. */
json_t *target_json(const struct target *target);
/* "GPU", "CPU", "accelerator" or "simulator" */
const char *device_kind(const struct device *device);
