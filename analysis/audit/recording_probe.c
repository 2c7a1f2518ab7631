#include "analysis/audit/recording_probe.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/audit/hidden_flags.h"
#include "lib/driver/describe.h"
#include "lib/store/detections.h"
#include "lib/store/reader.h"
#include "lib/store/writer.h"
#include "lib/util/util.h"
#include "replay/runner/device/catalog.h"

/* The processes of a run mostly share a device, so each result is cached. */
struct probe_result {
	const struct device *device;
	/* The libraries that were tried, and the flags found or NULL. */
	const char *drivers, *flags;
	struct probe_result *next;
};

struct prober {
	struct probe_result *results;
	struct arena arena;
};

/*
 * Takes on the run's environment, since a script between `record` and the application may have set
 * variables.
 */
static void adopt_variables(const struct run *run)
{
	SCOPED_ARENA(arena);
	struct run own = {0};

	must_succeed(describe_process(&own, &arena));
	for (size_t i = 0; i < own.variable_count; i++)
		unsetenv(own.variables[i].name);
	for (const struct variable *at = run->variables;
	     at && at < run->variables + run->variable_count; at++)
		if (at->value && !variable_is_detection(at) && strcmp(at->name, "LD_PRELOAD") != 0)
			setenv(at->name, at->value, true);
}

static const char *probe_once(struct prober *prober, const struct device *device)
{
	struct arena *arena = &prober->arena;
	struct icds candidates = hidden_flags_candidates(device, arena);
	const char *drivers = "";
	struct error ignored;

	for (size_t i = 0; i < candidates.count; i++)
		drivers = must(arena_printf(arena, "%s:%s", drivers, candidates.items[i].library));
	for (const struct probe_result *at = prober->results; at; at = at->next)
		if (device_is_same(at->device, device) && strcmp(at->drivers, drivers) == 0)
			return at->flags;

	struct probe_result *result = must(arena_alloc(arena, 1, sizeof *result));
	*result = (struct probe_result){must(record_copy(RECORD_DEVICE, device, arena)), drivers,
					hidden_flags_probe(candidates, device, arena, &ignored),
					prober->results};
	prober->results = result;
	return result->flags;
}

/* Adds the results to `found`, as detections. */
static void probe_devices(struct prober *prober, struct reader *reader, struct run *found)
{
	const struct run *run = reader_run(reader);
	struct error err;

	/* A process that is still running may still write to its capture. */
	if (run->state == RUN_OPEN && kill((pid_t)run->pid, 0) == 0)
		return;
	adopt_variables(run);
	for (uint64_t id = 0; reader_next_id(reader, RECORD_DEVICE, &id, &err) > 0;) {
		const struct device *device = reader_device(reader, id, &err);

		if (!device)
			return;

		const char *flags = probe_once(prober, device);
		if (flags)
			must_succeed(detection_add(
				found, DETECTED_PROBED_FLAGS,
				must(arena_printf(&prober->arena, "%" PRIu64 " %s", id, flags)),
				&prober->arena));
	}
}

static void probe_capture(struct prober *prober, const char *path)
{
	struct error err;
	struct reader *reader = reader_open(path, &err);
	struct run found = {0};

	if (reader)
		probe_devices(prober, reader, &found);
	reader_close(reader);

	struct writer *writer = found.variable_count ? writer_reopen(path, &err) : NULL;
	if (!writer)
		return;
	for (size_t i = 0; i < found.variable_count; i++)
		must_succeed(detection_add(writer_run(writer), DETECTED_PROBED_FLAGS,
					   found.variables[i].value, &prober->arena));
	writer_close(writer, NULL, &err);
}

void recording_probe(const char *const *paths, size_t count)
{
	struct prober prober = {0};

	for (size_t i = 0; i < count; i++)
		probe_capture(&prober, paths[i]);
	arena_free(&prober.arena);
}
