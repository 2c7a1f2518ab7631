/* Takes a capture's commands in turn, and decides which launches run and on which inputs. */
#include <inttypes.h>

#include "replay/sequence/replayer_private.h"

static bool may_pipeline(const struct replayer *replayer)
{
	return !replayer->settings.chain && replayer->settings.repeat < 2 &&
	       (!replayer->regenerator || replayer->regenerator->replay_is_reference);
}

static int run_launch(struct replayer *replayer, struct upcoming_command *item,
		      struct launch_result *result, struct arena *arena, struct error *err)
{
	struct pipeline *pipeline = &replayer->pipeline;

	replayer->compare_options = item->is_selected ? replayer->settings.compare_options : NULL;
	if (replayer_run(replayer, result, item->pipelined, arena, err) < 0 ||
	    printf_replay_judge(replayer, &item->command, result, arena, err) < 0)
		return -1;
	/* A launch that was sent and then skipped must not leave its outcome to the next. */
	if (item->pipelined && item->pipelined->is_pending)
		pipeline_drain(pipeline);

	bool matches = result->verdict == VERDICT_IDENTICAL && !result->judgement.count;
	/*
	 * After a difference, the inputs that a light capture lacks are no longer in the staging
	 * buffer.
	 */
	bool went_well = replayer->regenerator ? matches : result->outputs != NULL;
	pipeline->matches = matches ? pipeline->matches + 1 : 0;
	pipeline->streak = went_well && may_pipeline(replayer) ? pipeline->streak + 1 : 0;
	return 0;
}

/* Whether the outputs are the launch's own doing, so that a chain can go on from them. */
static bool can_carry_outputs(const struct launch_result *result)
{
	return result->outputs && (result->verdict < VERDICT_FAILED || result->judgement.reason);
}

static void note_recorded_results(struct replayer *replayer, const struct launch_result *result)
{
	if (replayer->took_recorded_results || result->command.state == STATE_FAILED)
		return;
	replayer->took_recorded_results = true;
	notes_add(replayer->notes,
		  "the chain goes on from the recorded results of launch %" PRId64
		  " (%s), and of any other that failed or was skipped: %s",
		  result->command.launch.number, result->kernel->name, result->reason);
}

/* What the missing commands wrote is taken as recorded, which is wrong once a result differs. */
static void note_missing_commands(struct replayer *replayer, const struct launch_result *result)
{
	if (result->verdict == VERDICT_IDENTICAL || run_has_transfers(reader_run(replayer->reader)))
		return;
	replayer->took_recorded_results = true;
	notes_add(replayer->notes, "the capture holds only part of the run's commands, and the "
				   "chain cannot carry drift through the others");
}

/* For a chain or a light capture, whose launches take their inputs from the memory tracker. */
static int run_tracked_launch(struct replayer *replayer, struct upcoming_command *item,
			      struct launch_result *result, struct arena *arena, struct error *err)
{
	struct memory_tracker *tracker = replayer->tracker;
	struct regenerator *regenerator = replayer->regenerator;
	bool is_chained =
		replayer->settings.chain && (item->is_selected || replayer->launches_done);
	struct launch_end end = {.judgement = &result->judgement};

	if (regenerator &&
	    regenerator_begin_launch(regenerator, &item->command, item->kernel, err) < 0)
		return -1;
	result->has_drift = is_chained && memory_tracker_carry_drift(tracker, &result->command);
	if ((item->is_selected || is_chained ||
	     (regenerator && regenerator->replay_is_reference)) &&
	    (chunk_pool_check(&tracker->pool, err) < 0 ||
	     run_launch(replayer, item, result, arena, err) < 0))
		return -1;
	if (is_chained && can_carry_outputs(result))
		end.outputs = result->outputs;
	else if (is_chained)
		note_recorded_results(replayer, result);
	if (is_chained)
		note_missing_commands(replayer, result);
	if (regenerator)
		end.lost_reason = regenerator_end_launch(regenerator, result, replayer->notes);
	memory_tracker_end_launch(tracker, &item->command, &end);
	if (item->is_selected)
		result->reset_count = memory_tracker_take_resets(tracker, &result->resets, arena);
	return chunk_pool_check(&tracker->pool, err);
}

static int take_launch(struct replayer *replayer, struct upcoming_command *item,
		       struct launch_result *result, struct arena *arena, struct error *err)
{
	*result = (struct launch_result){
		*(struct command *)must(record_copy(RECORD_COMMAND, &item->command, arena)),
		.kernel = item->kernel};

	int status = replayer->tracker ? run_tracked_launch(replayer, item, result, arena, err)
				       : run_launch(replayer, item, result, arena, err);
	if (status < 0)
		return -1;
	/* These may lie in the lookahead's memory, which is reused. */
	if (item->pipelined) {
		result->reason = arena_strdup(arena, result->reason);
		result->log = arena_strdup(arena, result->log);
		must_succeed(!arena->failed);
	}
	return 0;
}

/* Returns 1 if the command was a selected launch, and so gave a result; else 0, or -1. */
static int take_command(struct replayer *replayer, struct upcoming_command *item,
			struct launch_result *result, struct arena *arena, struct error *err)
{
	SCOPED_ARENA(scratch);

	/* Commands before the first selected launch matter only for a light capture. */
	if (!item->is_selected && !replayer->regenerator && !replayer->launches_done)
		return 0;
	if (replayer->tracker) {
		memory_tracker_follow(replayer->tracker, &item->command);
		if (chunk_pool_check(&replayer->tracker->pool, err) < 0)
			return -1;
	}
	if (item->kernel &&
	    take_launch(replayer, item, result, item->is_selected ? arena : &scratch, err) < 0)
		return -1;
	if (!item->is_selected)
		return 0;
	replayer->launches_done++;
	return 1;
}

int replayer_next(struct replayer *replayer, struct launch_result *result, struct arena *arena,
		  struct error *err)
{
	*result = (struct launch_result){0};
	while (!replayer->tracker || replayer->launches_done < replayer->survey.selected) {
		struct upcoming_command *item;

		pipeline_fill(replayer);

		int found = lookahead_take(&replayer->lookahead, &item, err);
		if (!found)
			break;
		if (found > 0)
			found = take_command(replayer, item, result, arena, err);
		if (found)
			return found;
	}
	if (replayer->launches_done < replayer->survey.selected)
		return fail(err, "%s is damaged: its index of launches is incomplete",
			    reader_path(replayer->reader));
	return 0;
}
