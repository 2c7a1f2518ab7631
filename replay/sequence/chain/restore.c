#include "replay/sequence/chain/restore.h"

#include "replay/sequence/replayer_private.h"

int restoration_begin(struct restoration *restoration, struct reader *reader,
		      const struct catalog *catalog, const char *device,
		      const struct selection *selection, struct error *err)
{
	struct side *side = must(arena_alloc(&restoration->arena, 1, sizeof *side));
	struct replay_settings settings = {catalog, side, selection, .judge = NULL};

	if (reader_run(reader)->mode != MODE_LIGHT) {
		restoration->agenda =
			must(arena_alloc(&restoration->arena, 1, sizeof(struct agenda)));
		restoration->agenda->reader = reader;
		restoration->agenda->selection = selection;
		return 0;
	}
	restoration->replayer = replayer_open(reader, &settings, err);
	if (!restoration->replayer && device) {
		side->device = device;
		restoration->replayer = replayer_open(reader, &settings, err);
	}
	return restoration->replayer ? 0 : -1;
}

static int take_as_it_is(struct agenda *agenda, struct command *launch, struct error *err)
{
	struct appointment *item;
	int found = agenda_take(agenda, &item, err);

	if (found > 0)
		*launch = item->command;
	return found;
}

int restoration_next(struct restoration *restoration, struct command *launch, struct arena *arena,
		     struct error *err)
{
	if (restoration->agenda)
		return take_as_it_is(restoration->agenda, launch, err);

	struct launch_result result;
	int found = replayer_next(restoration->replayer, &result, arena, err);
	if (found <= 0)
		return found;

	struct course *course = restoration->replayer->course;
	*launch = result.command;
	restoration->inputs_lost = course_lacks_inputs(course, launch);
	restoration->outputs_lost = course_has_outputs(course, launch) ? NULL : result.lost;
	return 1;
}

void restoration_close(struct restoration *restoration)
{
	if (restoration->agenda)
		agenda_free(restoration->agenda);
	replayer_close(restoration->replayer);
	arena_free(&restoration->arena);
}
