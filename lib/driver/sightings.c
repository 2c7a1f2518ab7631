#include "lib/driver/sightings.h"

#include <string.h>

#include "lib/base/arena.h"
#include "lib/base/number.h"

#define PREFIX "cldiverge:"

const char *const sighting_names[] = {
	[SIGHTING_TAKES_OPTIONS] = PREFIX "takes-options",
	[SIGHTING_TAKES_SOURCE] = PREFIX "takes-source",
	[SIGHTING_TAKES_QUEUES] = PREFIX "takes-queues",
	[SIGHTING_INTERCEPT_LAYER] = PREFIX "intercept-layer",
	[SIGHTING_LAYER] = PREFIX "layer",
	[SIGHTING_LAYER_BELOW] = PREFIX "layer-below",
	[SIGHTING_IN_FRONT] = PREFIX "in-front",
	[SIGHTING_LAYERS_ENCLOSED] = PREFIX "layers-enclosed",
	[SIGHTING_LAYERS_CHANGED] = PREFIX "layers-changed",
	[SIGHTING_REPLACED] = PREFIX "replaced",
	[SIGHTING_PROBE] = PREFIX "probe",
};

bool variable_is_sighting(const struct variable *variable)
{
	return strncmp(variable->name, PREFIX, strlen(PREFIX)) == 0;
}

const char *sighting_next(const struct run *run, enum sighting kind, size_t *cursor)
{
	while (*cursor < run->variable_count) {
		const struct variable *variable = &run->variables[(*cursor)++];

		if (variable->value && strcmp(variable->name, sighting_names[kind]) == 0)
			return variable->value;
	}
	return NULL;
}

bool sighting_exists(const struct run *run, enum sighting kind, const char *value)
{
	size_t cursor = 0;

	for (const char *seen; (seen = sighting_next(run, kind, &cursor));)
		if (!value || strcmp(seen, value) == 0)
			return true;
	return false;
}

const char *sighting_numbered(const struct run *run, enum sighting kind, uint64_t number)
{
	size_t cursor = 0;
	uint64_t its;

	for (const char *seen; (seen = sighting_next(run, kind, &cursor));)
		if (number_scan(&seen, &its) && its == number && *seen == ' ')
			return seen + 1;
	return NULL;
}

bool sighting_add(struct run *run, enum sighting kind, const char *value, struct arena *arena)
{
	struct variable *all = arena_alloc(arena, run->variable_count + 1, sizeof *all);
	const char *copy = arena_strdup(arena, value);

	if (!all || !copy)
		return false;
	for (size_t i = 0; i < run->variable_count; i++)
		all[i] = run->variables[i];
	all[run->variable_count++] = (struct variable){sighting_names[kind], copy};
	run->variables = all;
	return true;
}
