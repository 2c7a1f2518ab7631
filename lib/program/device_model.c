#include "lib/program/device_model.h"

#include <string.h>

bool device_is_same_model(const struct device *a, const struct device *b)
{
	return strcmp(a->platform, b->platform) == 0 && strcmp(a->name, b->name) == 0;
}

bool device_is_same(const struct device *a, const struct device *b)
{
	return device_is_same_model(a, b) && strcmp(a->driver_version, b->driver_version) == 0;
}
