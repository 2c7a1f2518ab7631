/* Records of a capture as JSON. */
#pragma once

#include <jansson.h>

#include "lib/store/records.h"

json_t *device_json(const struct device *device);
/* Leaves out the source or binary. */
json_t *build_json(const struct run *run, const struct device *device, const struct build *build);
