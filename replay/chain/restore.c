#include "replay/chain/restore.h"

#include "replay/replayer_private.h"

int restoration_open(struct restoration *restoration, struct reader *reader,
		     const struct catalog *catalog, const char *device, uint64_t launch,
		     struct error *err)
{
	*restoration = (struct restoration){.range = {launch, launch}};
	if (reader_run(reader)->mode != MODE_LIGHT)
		return 0;

	struct side *side = must(arena_alloc(&restoration->arena, 1, sizeof *side));
	struct replay_settings settings = {catalog, side, &restoration->selection, .judge = NULL};
	struct launch_result result;

	restoration->selection = (struct selection){&restoration->range, .range_count = 1};
	restoration->replayer = replayer_open(reader, &settings, err);
	if (!restoration->replayer && device) {
		side->device = device;
		restoration->replayer = replayer_open(reader, &settings, err);
	}
	if (!restoration->replayer ||
	    replayer_next(restoration->replayer, &result, &restoration->arena, err) < 0)
		return -1;
	restoration->inputs_lost =
		course_lacks_inputs(restoration->replayer->course, &result.command);
	if (!course_has_outputs(restoration->replayer->course, &result.command))
		restoration->outputs_lost = result.lost;
	replayer_rest(restoration->replayer);
	return 0;
}

void restoration_close(struct restoration *restoration)
{
	replayer_close(restoration->replayer);
	arena_free(&restoration->arena);
}
