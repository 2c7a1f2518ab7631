/* Whether two devices, recorded or present, can be expected to compute alike. */
#pragma once

#include "lib/store/records.h"

/* The same name on the same platform. */
bool device_is_same_model(const struct device *a, const struct device *b);
/* The same model under the same version of the driver. */
bool device_is_same(const struct device *a, const struct device *b);
