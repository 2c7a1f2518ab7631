/* The names under which detections are stored, and searches among a run's variables. */
#include "lib/store/detections.h"

#include <string.h>

#include "lib/base/arena.h"
#include "lib/base/number.h"

#define PREFIX "cldiverge:"

const char *const detection_names[] = {
	[DETECTED_OPTIONS_HOOK] = PREFIX "takes-options",
	[DETECTED_SOURCE_HOOK] = PREFIX "takes-source",
	[DETECTED_QUEUE_HOOK] = PREFIX "takes-queues",
	[DETECTED_INTERCEPT_LAYER] = PREFIX "intercept-layer",
	[DETECTED_LAYER] = PREFIX "layer",
	[DETECTED_LAYER_BELOW] = PREFIX "layer-below",
	[DETECTED_IN_FRONT] = PREFIX "in-front",
	[DETECTED_LAYERS_ENCLOSED] = PREFIX "layers-enclosed",
	[DETECTED_LAYERS_CHANGED] = PREFIX "layers-changed",
	[DETECTED_REPLACED_SOURCE] = PREFIX "replaced",
	[DETECTED_PROBED_FLAGS] = PREFIX "probe",
};

bool variable_is_detection(const struct variable *variable)
{
	return strncmp(variable->name, PREFIX, strlen(PREFIX)) == 0;
}

const char *detection_next(const struct run *run, enum detection_kind kind, size_t *cursor)
{
	while (*cursor < run->variable_count) {
		const struct variable *variable = &run->variables[(*cursor)++];

		if (variable->value && strcmp(variable->name, detection_names[kind]) == 0)
			return variable->value;
	}
	return NULL;
}

bool detection_exists(const struct run *run, enum detection_kind kind, const char *value)
{
	size_t cursor = 0;

	for (const char *seen; (seen = detection_next(run, kind, &cursor));)
		if (!value || strcmp(seen, value) == 0)
			return true;
	return false;
}

const char *detection_for_id(const struct run *run, enum detection_kind kind, uint64_t number)
{
	size_t cursor = 0;
	uint64_t id;

	for (const char *seen; (seen = detection_next(run, kind, &cursor));)
		if (number_scan(&seen, &id) && id == number && *seen == ' ')
			return seen + 1;
	return NULL;
}

bool detection_add(struct run *run, enum detection_kind kind, const char *value,
		   struct arena *arena)
{
	struct variable *all = arena_alloc(arena, run->variable_count + 1, sizeof *all);
	const char *copy = arena_strdup(arena, value);

	if (!all || !copy)
		return false;
	for (size_t i = 0; i < run->variable_count; i++)
		all[i] = run->variables[i];
	all[run->variable_count++] = (struct variable){detection_names[kind], copy};
	run->variables = all;
	return true;
}
