#include "lib/program/agent.h"

#include <string.h>

#include "lib/base/must.h"

/* A capture can name thousands. */
#define SUSPECTS_MAX 8

const char *const level_names[] = {"library", "layer", "variable", "driver", "unknown"};

static const enum sighting takers[] = {SIGHTING_TAKES_OPTIONS, SIGHTING_TAKES_SOURCE,
				       SIGHTING_TAKES_QUEUES};

struct suspects {
	const struct run *run;
	struct agent agent;
	const char *paths[SUSPECTS_MAX];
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

	for (const char *path; (path = sighting_next(run, SIGHTING_TAKES_OPTIONS, &cursor));)
		if (is_oclgrind(path))
			return true;
	return false;
}

static const char *name_of(const struct suspects *suspects, enum level level, const char *path)
{
	if (sighting_exists(suspects->run, SIGHTING_INTERCEPT_LAYER, path))
		return INTERCEPT_LAYER;
	return must(arena_printf(suspects->arena, "the %s %s",
				 level == LEVEL_LAYER ? "loader layer" : "preloaded library",
				 path));
}

static void add(struct suspects *suspects, enum level level, const char *path)
{
	struct agent *agent = &suspects->agent;

	for (size_t i = 0; i < suspects->count; i++)
		if (strcmp(suspects->paths[i], path) == 0)
			return;

	const char *name = name_of(suspects, level, path);
	if (suspects->count++)
		*agent = (struct agent){agent->level == level ? level : LEVEL_UNKNOWN,
					must(arena_printf(suspects->arena, "%s %s %s", agent->name,
							  suspects->separator, name))};
	else
		*agent = (struct agent){level, name};
	suspects->paths[suspects->count - 1] = path;
}

/* Oclgrind's library is the driver, and passes nothing on. */
static void add_all(struct suspects *suspects, enum sighting kind, bool only_in_front)
{
	enum level level = kind == SIGHTING_LAYER || kind == SIGHTING_LAYER_BELOW ? LEVEL_LAYER
										  : LEVEL_LIBRARY;
	size_t cursor = 0;

	for (const char *path; suspects->count < SUSPECTS_MAX &&
			       (path = sighting_next(suspects->run, kind, &cursor));)
		if (!is_oclgrind(path) &&
		    (!only_in_front || sighting_exists(suspects->run, SIGHTING_IN_FRONT, path)))
			add(suspects, level, path);
}

static void add_level(struct suspects *suspects, enum level level, bool only_in_front)
{
	if (level != LEVEL_LIBRARY)
		add_all(suspects, SIGHTING_LAYER, only_in_front);
	for (size_t i = 0; level != LEVEL_LAYER && i < COUNT_OF(takers); i++)
		add_all(suspects, takers[i], only_in_front);
}

struct agent agent_in_process(const struct run *run, enum sighting taker, const char *what,
			      struct arena *arena)
{
	struct suspects suspects = {run, .separator = "or", .arena = arena};
	bool by_layers = sighting_exists(run, SIGHTING_LAYERS_CHANGED, what);

	if (!by_layers)
		add_all(&suspects, taker, false);
	if (by_layers || !sighting_exists(run, SIGHTING_LAYERS_ENCLOSED, NULL))
		add_all(&suspects, SIGHTING_LAYER, false);
	return suspects.agent;
}

struct agent agent_below(const struct run *run, struct arena *arena)
{
	struct suspects suspects = {
		run, {LEVEL_DRIVER, "the driver"}, .separator = "or", .arena = arena};

	add_all(&suspects, SIGHTING_LAYER_BELOW, false);
	return suspects.agent;
}

struct agent agent_in_front(const struct run *run, enum level level, struct arena *arena)
{
	struct suspects suspects = {run, .separator = "or", .arena = arena};

	add_level(&suspects, level, true);
	return suspects.agent;
}

const char *agents_present(const struct run *run, enum level level, struct arena *arena)
{
	struct suspects suspects = {run, .separator = "and", .arena = arena};

	add_level(&suspects, level, false);
	return suspects.agent.name;
}
