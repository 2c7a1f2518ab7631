/* Takes a capture's commands in turn, and decides which launches run and on which inputs. */
#include <inttypes.h>

#include "replay/sequence/replayer_private.h"

static bool may_run_ahead(const struct replayer *replayer)
{
	return !replayer->settings.chain && replayer->settings.repeat < 2 &&
	       (!replayer->light || replayer->light->is_own_reference);
}

static int run(struct replayer *replayer, struct appointment *item, struct launch_result *result,
	       struct arena *arena, struct error *err)
{
	struct ahead *ahead = &replayer->ahead;

	replayer->judge = item->is_selected ? replayer->settings.judge : NULL;
	if (replayer_run(replayer, result, item->early, arena, err) < 0 ||
	    printed_judge(replayer, &item->command, result, arena, err) < 0)
		return -1;
	/* It was skipped after all, and its answer must not be taken for the next one's. */
	if (item->early && item->early->is_pending)
		ahead_settle(ahead);

	bool matches = result->verdict == VERDICT_IDENTICAL && !result->judgement.count;
	/* After a difference, the inputs that a light capture lacks are no longer on the stage. */
	bool went_well = replayer->light ? matches : result->outputs != NULL;
	ahead->matches = matches ? ahead->matches + 1 : 0;
	ahead->streak = went_well && may_run_ahead(replayer) ? ahead->streak + 1 : 0;
	return 0;
}

/* Whether its results are its own doing, whatever they are. */
static bool is_worth_carrying(const struct launch_result *result)
{
	return result->outputs && (result->verdict < VERDICT_FAILED || result->judgement.reason);
}

static void note_stand_in(struct replayer *replayer, const struct launch_result *result)
{
	if (replayer->has_stand_in || result->command.state == STATE_FAILED)
		return;
	replayer->has_stand_in = true;
	notes_add(&replayer->notes,
		  "the chain goes on from the recorded results of launch %" PRId64
		  " (%s), and of any other that failed or was skipped: %s",
		  result->command.launch.number, result->kernel->name, result->reason);
}

/* What the missing commands left is taken as recorded, which is wrong once a result differs. */
static void note_missing_commands(struct replayer *replayer, const struct launch_result *result)
{
	const struct run *run = reader_run(replayer->reader);

	if (result->verdict == VERDICT_IDENTICAL ||
	    (run->origin != ORIGIN_REPLAY && !run_is_selective(run)))
		return;
	replayer->has_stand_in = true;
	notes_add(&replayer->notes, "the capture holds only part of the run's commands, and the "
				    "chain cannot carry drift through the others");
}

static int run_on_course(struct replayer *replayer, struct appointment *item,
			 struct launch_result *result, struct arena *arena, struct error *err)
{
	struct course *course = replayer->course;
	struct light *light = replayer->light;
	bool is_chained =
		replayer->settings.chain && (item->is_selected || replayer->launches_done);
	struct departure departure = {.judgement = &result->judgement};

	if (light && light_begin(light, &item->command, item->kernel, err) < 0)
		return -1;
	result->has_drift = is_chained && course_carry(course, &result->command);
	if ((item->is_selected || is_chained || (light && light->is_own_reference)) &&
	    (pool_check(&course->pool, err) < 0 || run(replayer, item, result, arena, err) < 0))
		return -1;
	if (is_chained && is_worth_carrying(result))
		departure.outputs = result->outputs;
	else if (is_chained)
		note_stand_in(replayer, result);
	if (is_chained)
		note_missing_commands(replayer, result);
	if (light)
		departure.loss = light_end(light, result, &replayer->notes);
	course_leave(course, &item->command, &departure);
	if (item->is_selected)
		result->reset_count = course_take_resets(course, &result->resets, arena);
	return pool_check(&course->pool, err);
}

static int take_launch(struct replayer *replayer, struct appointment *item,
		       struct launch_result *result, struct arena *arena, struct error *err)
{
	*result = (struct launch_result){
		*(struct command *)must(record_copy(RECORD_COMMAND, &item->command, arena)),
		.kernel = item->kernel};
	if ((replayer->course ? run_on_course : run)(replayer, item, result, arena, err) < 0)
		return -1;
	/* These may lie in the agenda's memory. */
	if (item->early) {
		result->reason = arena_strdup(arena, result->reason);
		result->log = arena_strdup(arena, result->log);
		must_succeed(!arena->failed);
	}
	return 0;
}

/* Returns 1 if it gave a result, else 0, or -1. */
static int take(struct replayer *replayer, struct appointment *item, struct launch_result *result,
		struct arena *arena, struct error *err)
{
	SCOPED_ARENA(passing);

	/* A full capture has all that the first launch of a chain needs. */
	if (!item->is_selected && !replayer->light && !replayer->launches_done)
		return 0;
	if (replayer->course) {
		course_follow(replayer->course, &item->command);
		if (pool_check(&replayer->course->pool, err) < 0)
			return -1;
	}
	if (item->kernel &&
	    take_launch(replayer, item, result, item->is_selected ? arena : &passing, err) < 0)
		return -1;
	replayer->launches_done += item->is_selected;
	return item->is_selected;
}

int replayer_next(struct replayer *replayer, struct launch_result *result, struct arena *arena,
		  struct error *err)
{
	*result = (struct launch_result){0};
	while (!replayer->course || replayer->launches_done < replayer->survey.selected) {
		struct appointment *item;

		ahead_send(replayer);

		int found = agenda_take(&replayer->agenda, &item, err);
		if (!found)
			break;
		if (found < 0 || (found = take(replayer, item, result, arena, err)))
			return found;
	}
	if (replayer->launches_done < replayer->survey.selected)
		return fail(err, "%s is damaged: its index of launches is incomplete",
			    reader_path(replayer->reader));
	return 0;
}
