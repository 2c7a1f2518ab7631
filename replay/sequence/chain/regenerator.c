#include "replay/sequence/chain/regenerator.h"

#include <assert.h>
#include <inttypes.h>

#include "replay/sequence/replayer_private.h"

/*
 * A kernel with a race may give the recorded result in a later execution. If not, several
 * executions at least show that it varies.
 */
#define MAX_EXECUTIONS 4

static bool is_same_target(const struct target *a, const struct target *b)
{
	return a->position == b->position && strcmp(a->path, b->path) == 0;
}

/*
 * Returns 1 if the catalog has a device of the recorded platform for every build, else 0, or -1.
 * Sets *is_shared to whether the reference will use the same devices as the replay. That is also so
 * after 0, because the reference then falls back on the replay's devices.
 */
static int find_recording_devices(struct replayer *replayer, const struct catalog *catalog,
				  bool *is_shared, struct error *err)
{
	*is_shared = true;
	for (const struct surveyed_build *at = map_first(&replayer->survey.builds); at;
	     at = map_next(at)) {
		const struct device *recorded =
			reader_device(replayer->reader, at->build->device, err);
		struct error ignored;

		if (!recorded)
			return -1;

		const struct target *closest = catalog_default(catalog, recorded, &ignored);
		const struct target *used = replayer_target(replayer, at->build, &ignored);
		if (!closest || strcmp(closest->device.platform, recorded->platform) != 0) {
			*is_shared = true;
			return 0;
		}
		*is_shared &= used && is_same_target(closest, used);
	}
	return 1;
}

static int open_reference(struct regenerator *regenerator, struct replayer *replayer,
			  struct error *err)
{
	static const struct selection everything;
	const struct replay_settings *replay = &replayer->settings;
	struct replay_settings settings = {replayer_all_devices(replayer), &regenerator->side,
					   &everything, .compare_options = NULL};
	bool is_shared;
	int found = find_recording_devices(replayer, settings.catalog, &is_shared, err);

	if (found < 0)
		return -1;
	if (!found) {
		settings.catalog = replay->catalog;
		regenerator->side.device = replay->side->device;
	}
	regenerator->replay_is_reference = is_shared && !side_changes_launches(replay->side);
	regenerator->reference = replayer_open_reference(replayer->reader, &settings, err);
	return regenerator->reference ? 0 : -1;
}

struct regenerator *regenerator_open(struct replayer *replayer, struct error *err)
{
	struct regenerator *regenerator = must(calloc(1, sizeof *regenerator));

	regenerator->tracker = replayer->tracker;
	if (open_reference(regenerator, replayer, err) == 0)
		return regenerator;
	regenerator_close(regenerator);
	return NULL;
}

void regenerator_close(struct regenerator *regenerator)
{
	if (!regenerator)
		return;
	replayer_close(regenerator->reference);
	arena_free(&regenerator->launch_arena);
	arena_free(&regenerator->arena);
	free(regenerator);
}

static bool ran_on_recording_device(const struct launch_result *execution)
{
	return device_is_same(execution->recorded, &execution->target->device);
}

static const char *why_not_regenerated(const struct launch_result *execution, bool varies,
				       struct arena *arena)
{
	if (!execution->outputs) {
		const char *what = execution->verdict == VERDICT_FAILED ? "failed" : "was skipped";

		return must(arena_printf(arena, "it %s: %s", what, execution->reason));
	}
	if (varies)
		return "it is not deterministic";
	if (!ran_on_recording_device(execution))
		return "it gives other results here, and the recording device is absent";
	if (execution->command.doubt)
		return execution->command.doubt;
	return "it is not deterministic, or a driver setting has changed";
}

/* Executes the current launch on the reference, until that gives the recorded results. */
static int regenerate(struct regenerator *regenerator, struct error *err)
{
	struct digest first = {0};
	bool varies = false;

	regenerator->reference_has_run = true;
	if (memory_tracker_why_no_inputs(regenerator->tracker, regenerator->launch))
		return 0;
	for (unsigned executions = 1;; executions++) {
		struct launch_result execution = {*regenerator->launch,
						  .kernel = regenerator->kernel};

		if (replayer_run(regenerator->reference, &execution, NULL,
				 &regenerator->launch_arena, err) < 0)
			return -1;
		if (execution.outputs) {
			struct digest digest = byte_sources_digest(execution.outputs,
								   execution.command.access_count);

			memory_tracker_keep_outputs(regenerator->tracker, regenerator->launch,
						    execution.outputs);
			if (executions == 1)
				first = digest;
			varies |= !digest_equal(first, digest);
		}
		if (memory_tracker_has_outputs(regenerator->tracker, regenerator->launch))
			return 0;
		regenerator->reason =
			why_not_regenerated(&execution, varies, &regenerator->launch_arena);
		if (!execution.outputs || !ran_on_recording_device(&execution) ||
		    executions == MAX_EXECUTIONS)
			return 0;

		/* Another execution would advance the program-scope variables a second time. */
		int has_globals =
			replayer_launch_has_globals(regenerator->reference, &execution, err);
		if (has_globals != 0)
			return has_globals < 0 ? -1 : 0;
	}
}

int regenerator_begin_launch(struct regenerator *regenerator, const struct command *launch,
			     const struct kernel *kernel, struct error *err)
{
	arena_free(&regenerator->launch_arena);
	regenerator->launch = launch;
	regenerator->kernel = kernel;
	regenerator->reference_has_run = false;
	regenerator->reason = NULL;
	return regenerator->replay_is_reference ? 0 : regenerate(regenerator, err);
}

int regenerator_add_execution(struct regenerator *regenerator, const struct launch_result *result,
			      struct error *err)
{
	assert(regenerator->launch && result->outputs);
	memory_tracker_keep_outputs(regenerator->tracker, regenerator->launch, result->outputs);
	if (regenerator->reference_has_run || !ran_on_recording_device(result) ||
	    memory_tracker_has_outputs(regenerator->tracker, regenerator->launch))
		return 0;
	return regenerate(regenerator, err);
}

const char *regenerator_end_launch(struct regenerator *regenerator, struct launch_result *result,
				   struct notes *notes)
{
	result->lost = memory_tracker_why_no_inputs(regenerator->tracker, regenerator->launch);
	if (result->lost || memory_tracker_has_outputs(regenerator->tracker, regenerator->launch))
		return result->lost;

	int64_t number = regenerator->launch->launch.number;
	const char *reason = regenerator->reason;
	if (!reason)
		reason = why_not_regenerated(result, false, &regenerator->launch_arena);
	result->lost = must(arena_strdup(&regenerator->arena, reason));
	if (!regenerator->has_lost_any)
		notes_add(notes, "the results of launch %" PRId64 " cannot be regenerated: %s",
			  number, reason);
	regenerator->has_lost_any = true;
	return must(arena_printf(&regenerator->arena,
				 "its inputs need launch %" PRId64
				 " (%s), which cannot be regenerated: %s",
				 number, regenerator->kernel->name, reason));
}
