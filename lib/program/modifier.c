/* Names the candidates for a change, from the detections in the run record. */
#include "lib/program/modifier.h"

#include <assert.h>
#include <string.h>

#include "lib/util/util.h"

/* A crafted capture can name thousands of tools. */
#define MAX_CANDIDATES 8

const char *const modifier_level_names[] = {"library", "layer", "variable", "driver", "unknown"};

static const enum detection_kind hook_kinds[] = {DETECTED_OPTIONS_HOOK, DETECTED_SOURCE_HOOK,
						 DETECTED_QUEUE_HOOK};

/* Builds one modifier whose name joins those of several tools with `separator`. */
struct candidates {
	const struct run *run;
	struct modifier modifier;
	const char *paths[MAX_CANDIDATES];
	size_t count;
	const char *separator;
	struct arena *arena;
};

static bool is_oclgrind(const char *path)
{
	return strncmp(basename(path), "liboclgrind-rt", strlen("liboclgrind-rt")) == 0;
}

bool is_under_oclgrind_launcher(const struct run *run)
{
	size_t cursor = 0;

	for (const char *path; (path = detection_next(run, DETECTED_OPTIONS_HOOK, &cursor));)
		if (is_oclgrind(path))
			return true;
	return false;
}

static const char *name_of(const struct candidates *candidates, enum modifier_level level,
			   const char *path)
{
	if (detection_exists(candidates->run, DETECTED_INTERCEPT_LAYER, path))
		return INTERCEPT_LAYER;
	return must(arena_printf(candidates->arena, "the %s %s",
				 level == LEVEL_LAYER ? "loader layer" : "preloaded library",
				 path));
}

static void add_candidate(struct candidates *candidates, enum modifier_level level,
			  const char *path)
{
	struct modifier *modifier = &candidates->modifier;

	for (size_t i = 0; i < candidates->count; i++)
		if (strcmp(candidates->paths[i], path) == 0)
			return;

	const char *name = name_of(candidates, level, path);
	if (candidates->count) {
		name = must(arena_printf(candidates->arena, "%s %s %s", modifier->name,
					 candidates->separator, name));
		if (modifier->level != level)
			level = LEVEL_UNKNOWN;
	}
	*modifier = (struct modifier){level, name};
	assert(candidates->count < MAX_CANDIDATES);
	candidates->paths[candidates->count++] = path;
}

/* Oclgrind's library is left out: it is the driver itself, and passes no call on. */
static void add_detected(struct candidates *candidates, enum detection_kind kind,
			 bool only_in_front)
{
	enum modifier_level level = kind == DETECTED_LAYER || kind == DETECTED_LAYER_BELOW
					    ? LEVEL_LAYER
					    : LEVEL_LIBRARY;
	size_t cursor = 0;

	for (const char *path; candidates->count < MAX_CANDIDATES &&
			       (path = detection_next(candidates->run, kind, &cursor));)
		if (!is_oclgrind(path) &&
		    (!only_in_front || detection_exists(candidates->run, DETECTED_IN_FRONT, path)))
			add_candidate(candidates, level, path);
}

static void add_level(struct candidates *candidates, enum modifier_level level, bool only_in_front)
{
	if (level != LEVEL_LIBRARY)
		add_detected(candidates, DETECTED_LAYER, only_in_front);
	for (size_t i = 0; level != LEVEL_LAYER && i < COUNT_OF(hook_kinds); i++)
		add_detected(candidates, hook_kinds[i], only_in_front);
}

struct modifier modifier_in_process(const struct run *run, enum detection_kind hook_kind,
				    const char *what, struct arena *arena)
{
	struct candidates candidates = {run, .separator = "or", .arena = arena};
	bool by_layers = detection_exists(run, DETECTED_LAYERS_CHANGED, what);

	if (!by_layers)
		add_detected(&candidates, hook_kind, false);
	if (by_layers || !detection_exists(run, DETECTED_LAYERS_ENCLOSED, NULL))
		add_detected(&candidates, DETECTED_LAYER, false);
	return candidates.modifier;
}

struct modifier modifier_below(const struct run *run, struct arena *arena)
{
	struct candidates candidates = {
		run, {LEVEL_DRIVER, "the driver"}, .separator = "or", .arena = arena};

	add_detected(&candidates, DETECTED_LAYER_BELOW, false);
	return candidates.modifier;
}

struct modifier modifier_in_front(const struct run *run, enum modifier_level level,
				  struct arena *arena)
{
	struct candidates candidates = {run, .separator = "or", .arena = arena};

	add_level(&candidates, level, true);
	return candidates.modifier;
}

const char *modifiers_present(const struct run *run, enum modifier_level level, struct arena *arena)
{
	struct candidates candidates = {run, .separator = "and", .arena = arena};

	add_level(&candidates, level, false);
	return candidates.modifier.name;
}
