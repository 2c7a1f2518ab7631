/* Formats launches and devices in the same way for every command. */
#include "lib/program/record_text.h"

#include <inttypes.h>

#include "lib/util/util.h"

const char *dimensions_text(const uint64_t *sizes, uint64_t dimensions, struct arena *arena)
{
	const char *text = "";

	for (uint64_t i = 0; i < dimensions; i++)
		text = must(arena_printf(arena, "%s%s%" PRIu64, text, i ? "x" : "", sizes[i]));
	return text;
}

const char *geometry_text(const struct launch *launch, struct arena *arena)
{
	bool has_offset = launch->offset[0] || launch->offset[1] || launch->offset[2];

	return must(arena_printf(
		arena, "global %s, local %s%s%s",
		dimensions_text(launch->global, launch->dimensions, arena),
		launch->local[0] ? dimensions_text(launch->local, launch->dimensions, arena)
				 : "auto",
		has_offset ? ", offset " : "",
		has_offset ? dimensions_text(launch->offset, launch->dimensions, arena) : ""));
}

const char *device_text(const struct device *device, struct arena *arena)
{
	return must(arena_printf(arena, "%s (%s, driver %s)", device->name, device->platform,
				 device->driver_version));
}
