#include "replay/sequence/chain/launch_restorer.h"

#include "replay/sequence/replayer_private.h"

int launch_restorer_begin(struct launch_restorer *restorer, struct reader *reader,
			  const struct catalog *catalog, const char *device,
			  const struct selection *selection, struct error *err)
{
	struct side *side = must(arena_alloc(&restorer->arena, 1, sizeof *side));
	struct replay_settings settings = {catalog, side, selection, .compare_options = NULL};

	if (reader_run(reader)->mode != MODE_LIGHT) {
		restorer->lookahead =
			must(arena_alloc(&restorer->arena, 1, sizeof(struct lookahead)));
		restorer->lookahead->reader = reader;
		restorer->lookahead->selection = selection;
		return 0;
	}
	restorer->replayer = replayer_open(reader, &settings, err);
	if (!restorer->replayer && device) {
		side->device = device;
		restorer->replayer = replayer_open(reader, &settings, err);
	}
	return restorer->replayer ? 0 : -1;
}

static int next_recorded_launch(struct lookahead *lookahead, struct command *launch,
				struct error *err)
{
	struct upcoming_command *item;
	int found = lookahead_take(lookahead, &item, err);

	if (found > 0)
		*launch = item->command;
	return found;
}

int launch_restorer_next(struct launch_restorer *restorer, struct command *launch,
			 struct arena *arena, struct error *err)
{
	if (restorer->lookahead)
		return next_recorded_launch(restorer->lookahead, launch, err);

	struct launch_result result;
	int found = replayer_next(restorer->replayer, &result, arena, err);
	if (found <= 0)
		return found;

	struct memory_tracker *tracker = restorer->replayer->tracker;
	*launch = result.command;
	restorer->no_inputs_reason = memory_tracker_why_no_inputs(tracker, launch);
	restorer->no_results_reason =
		memory_tracker_has_outputs(tracker, launch) ? NULL : result.lost;
	return 1;
}

void launch_restorer_close(struct launch_restorer *restorer)
{
	if (restorer->lookahead)
		lookahead_free(restorer->lookahead);
	replayer_close(restorer->replayer);
	arena_free(&restorer->arena);
}
