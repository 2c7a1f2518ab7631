/*
 * The verdict on a read or a map: on the data that the host received in the two runs.
 *
 * A read has no type of its own. It passes if its values are within the tolerance, taken as the
 * type that the last launch gave the memory. Otherwise each differing value has the verdict of the
 * launch that wrote it, and the worst of those decides.
 */
#include <assert.h>

#include "analysis/diff/read_cache.h"
#include "analysis/diff/uninit.h"
#include "analysis/order/access_kind.h"
#include "lib/compare/typed_arg.h"

/* How many steps before a map are searched for reads that have already fetched the results. */
#define STEPS_TO_RESULTS 1024

const char diff_uninit_reason[] = "it gets bytes that differ but were never written";

/* Whether a read covers whole elements of an argument, in its own memory or in a copy. */
static bool takes_whole_elements(const struct typed_arg *typed_arg, const struct command *launch,
				 const struct access_range *read)
{
	const struct region *region = &read->access.region;
	uint64_t start = launch->accesses[typed_arg->access].region.offset + typed_arg->offset;

	if (typed_arg->memory != read->access.memory)
		return region->width % typed_arg->type->size == 0;
	return start <= region->offset && region_end(region) <= start + typed_arg->size &&
	       (region->offset - start) % typed_arg->type->size == 0;
}

/* The argument whose memory is read; failing that, the launch's only output; or -1. */
static int64_t argument_for(const struct command *launch, const struct access_range *read)
{
	int64_t output = -1, own = -1;
	size_t outputs = 0;

	for (size_t i = 0; i < launch->argument_count; i++) {
		const struct argument *argument = &launch->arguments[i];
		const struct access *access =
			argument->memory ? &launch->accesses[argument->access] : NULL;

		if (access && !content_equal(&access->before, &access->after)) {
			output = (int64_t)i;
			outputs++;
		}
		if (access && access->memory == read->access.memory &&
		    (own < 0 ||
		     access->region.offset + argument->offset <= read->access.region.offset))
			own = (int64_t)i;
	}
	return own < 0 && outputs == 1 ? output : own;
}

/* Whether another argument starts inside the read, so that the rest may have another type. */
static bool spans_arguments(const struct typed_arg *typed_arg, const struct command *launch,
			    const struct access_range *read)
{
	const struct region *region = &read->access.region;

	for (size_t i = 0; i < launch->argument_count; i++) {
		const struct argument *argument = &launch->arguments[i];
		uint64_t start =
			launch->accesses[typed_arg->access].region.offset + argument->offset;

		if (argument_is_in_access(argument, typed_arg->access) && start > region->offset &&
		    start < region_end(region))
			return true;
	}
	return false;
}

/*
 * Gives a read the type that the last launch gave its data. If that type is sure only for what the
 * launch stored, it is marked as in doubt, and the launches that wrote the values decide.
 */
static int choose_read_type(struct diff *diff, const struct access_range *read,
			    struct typed_arg *typed_arg, struct arena *arena, struct error *err)
{
	const struct timeline *timeline = read->timeline;
	uint32_t last = timeline->steps[read->step].linked_step;
	struct command launch;
	struct typed_arg typed;

	*typed_arg = (struct typed_arg){-1, "", "", type_byte(), .memory = read->access.memory};
	if (!last)
		return 0;
	if (reader_command(timeline->reader, timeline->steps[last].command, &launch, arena, err) <
	    0)
		return -1;

	int64_t argument = argument_for(&launch, read);
	if (argument < 0)
		return 0;
	if (typed_arg_init(diff->settings.compare_options, timeline->types, &launch,
			   (size_t)argument, &typed, arena, err) < 0)
		return -1;
	if (!takes_whole_elements(&typed, &launch, read))
		return 0;
	typed_arg->name = typed.name;
	typed_arg->type = typed.type;
	typed_arg->origin = typed.origin;
	typed_arg->reason = typed.reason;
	typed_arg->doubt = typed.doubt;
	typed_arg->takes_integers = typed.takes_integers;
	if (typed.memory != read->access.memory || type_is_guessed(typed.origin) ||
	    spans_arguments(&typed, &launch, read))
		typed_arg_set_doubt(typed_arg, "the read may take more than the launch's results",
				    arena);
	return 0;
}

/* The host writes some memory without a command. There its data looks like uninitialised bytes. */
static bool may_be_uninit(const struct diff *diff, const struct lineage *lineage,
			  const struct access_range *read)
{
	if (lineage->origin == ORIGIN_UPLOADED)
		return diff->timelines[lineage->side]->steps[lineage->step].may_be_uninit;
	return lineage->origin == ORIGIN_UNKNOWN && !lineage->step &&
	       timeline_object(read->timeline, read->access.memory)->is_host_visible;
}

/*
 * The verdict on a read's values of one lineage. A launch's results are judged at that launch,
 * where their type is known.
 */
static enum verdict verdict_of_lineage(const struct diff *diff, const struct lineage *lineage,
				       const struct access_range sides[2],
				       const struct difference *difference)
{
	const struct comparison *comparison = &difference->comparison;
	const struct step_state *state = &diff->states[lineage->step];
	bool is_write_map = sides[0].timeline->steps[sides[0].step].is_write_map;

	if (is_write_map && lineage->origin == ORIGIN_UPLOADED)
		return VERDICT_IDENTICAL;
	if (lineage->origin != ORIGIN_INHERITED)
		return diff->settings.has_other_tasks || may_be_uninit(diff, lineage, sides)
			       ? VERDICT_SKIPPED
			       : VERDICT_DIVERGED;
	/* If the launch is identical, only its padding differs. */
	if (state->verdict <= VERDICT_DIVERGED)
		return state->verdict;
	/* The launch was skipped or failed. */
	if (state->has_other_layout)
		return sides[0].size != sides[1].size ? VERDICT_SKIPPED : VERDICT_DIVERGED;
	/* Without a certain type, what was tolerated cannot be told from what was not compared. */
	if (state->is_partly_tolerated && (difference->typed_arg.origin == FROM_NOWHERE ||
					   comparison->withheld == comparison->beyond_tolerance))
		return VERDICT_SKIPPED;
	return state->is_doubtful ? VERDICT_SKIPPED : VERDICT_DIVERGED;
}

static const char *skip_reason(const struct diff *diff, const struct lineage *lineage)
{
	if (lineage->origin == ORIGIN_INHERITED)
		return "the launch that wrote it could not be compared";
	if (diff->settings.has_other_tasks)
		return diff_other_task_reason;
	return "it gets bytes that differ, which either the host wrote or nothing did";
}

static void verdict_from_lineages(const struct diff *diff, const struct access_range sides[2],
				  struct diff_read *read)
{
	const struct traced_difference *found = &read->found;

	for (size_t i = 0; i < found->lineage_count; i++) {
		enum verdict verdict =
			verdict_of_lineage(diff, &found->lineages[i], sides, &found->difference);

		if (verdict_rank(verdict) <= verdict_rank(read->verdict))
			continue;
		read->verdict = verdict;
		read->reason =
			verdict == VERDICT_SKIPPED ? skip_reason(diff, &found->lineages[i]) : NULL;
	}
	if (found->difference.verdict == VERDICT_CLOSE && read->verdict != VERDICT_IDENTICAL) {
		read->verdict = VERDICT_CLOSE;
		read->reason = NULL;
	}
	if (found->lineage_count)
		read->root = lineage_root(diff, found->lineages);
}

/* If a read passes only by its lineages, samples are not enough: every value must be traced. */
static int confirm_agreement(struct diff *diff, const struct access_range sides[2],
			     struct diff_read *read, struct error *err)
{
	struct traced_difference *found = &read->found;

	if (read->verdict > VERDICT_CLOSE || found->difference.verdict != VERDICT_DIVERGED ||
	    found->lineages->origin != ORIGIN_INHERITED)
		return 0;

	int is_sure = find_unexcused_lineage(diff, sides, found, err);
	if (is_sure < 0)
		return -1;
	if (is_sure) {
		verdict_from_lineages(diff, sides, read);
	} else {
		read->verdict = VERDICT_SKIPPED;
		read->reason = "not all that differs in it could be traced to launches that agree";
	}
	return 0;
}

/* The end of a launch's changes to a root object; 0 if it made none. */
static uint64_t end_of_changes(struct timeline *timeline, uint32_t step, uint64_t memory)
{
	uint64_t end = 0;

	for (size_t i = 0; i < read_cache_command(timeline, step)->access_count; i++) {
		struct access access = read_cache_access(timeline, step, i);

		if (access.memory == memory && !content_equal(&access.before, &access.after))
			end = MAX(end, access.region.offset +
					       read_cache_change_end(timeline, &access.before,
								     &access.after, 0,
								     access.region.width));
	}
	return end;
}

/* Whether, before the map, the host has read everything that the last launch wrote there. */
static bool has_taken_results(const struct access_range *map, const struct root_object *object)
{
	struct timeline *timeline = map->timeline;
	uint64_t taken = 0;

	for (uint32_t index = map->step - 1; index && map->step - index < STEPS_TO_RESULTS;
	     index--) {
		const struct timeline_step *step = &timeline->steps[index];

		for (uint32_t i = 0; i < step->use_count; i++) {
			const struct step_use *use = &step_uses(timeline, step)[i];

			if (use->object != object->index)
				continue;
			/* The second use of a copy is its destination. */
			if (step->role == ROLE_COPY && i > 0)
				return false;
			if (step->role == ROLE_LAUNCH && use->is_changed)
				return end_of_changes(timeline, index, object->id) <= taken;
			if (step->role != ROLE_READ)
				continue;

			struct region read = read_cache_access(timeline, index, 0).region;
			if (!read.offset && region_bytes(&read) == read.width)
				taken = MAX(taken, read.width);
		}
	}
	return false;
}

/*
 * Whether the host wants the data. A map for writing routinely shows uninitialised bytes, which
 * matter only if the host also uses the map to fetch results.
 */
static bool fetches_results(const struct access_range *read)
{
	const struct timeline *timeline = read->timeline;
	const struct timeline_step *step = &timeline->steps[read->step];
	const struct root_object *object = timeline_object(timeline, read->access.memory);

	if (!step->is_write_map)
		return true;
	if (object->first_result && object->first_result < read->step)
		return read_cache_command(read->timeline, read->step)->marks & MARK_MAP_READS ||
		       !has_taken_results(read, object);
	/* A launch that was given untouched memory should have written it. */
	return step->linked_step && !step_uses(timeline, step)->producer;
}

static int account_for_uninit(struct diff *diff, const struct access_range sides[2],
			      struct diff_read *read, struct error *err)
{
	if (read->verdict > VERDICT_CLOSE || !read->found.uninit_bytes ||
	    !(fetches_results(&sides[0]) || fetches_results(&sides[1])))
		return 0;

	int passes = read_passes_with_uninit(diff, sides, &read->found.difference.typed_arg, err);
	if (passes < 0)
		return -1;
	read->verdict = passes ? VERDICT_CLOSE : VERDICT_SKIPPED;
	read->reason = passes ? NULL : diff_uninit_reason;
	return 0;
}

/* Whether the longer read has any initialised bytes beyond the end of the shorter. */
static bool has_written_excess(const struct access_range sides[2])
{
	const struct access_range *longer = sides[1].size > sides[0].size ? &sides[1] : &sides[0];
	struct uninit_cursor cursor = {longer, .content = &longer->access.after};

	return !uninit_cursor_test(&cursor, common_size(sides), longer->size - common_size(sides));
}

int diff_inspect_read(struct diff *diff, uint32_t step, struct diff_read *read, struct arena *arena,
		      struct error *err)
{
	struct access_range sides[2];

	assert(diff->timelines[0]->steps[step].role == ROLE_READ);
	*read = (struct diff_read){step, diff->alignment.steps[0][step],
				   .verdict = VERDICT_IDENTICAL};
	for (int side = 0; side < 2; side++) {
		uint32_t own = side ? read->partner : step;
		struct access access = read_cache_access(diff->timelines[side], own, 0);

		sides[side] = (struct access_range){diff->timelines[side], own, access, 0,
						    access.after.size};
		if (read_cache_check(diff->timelines[side], err) < 0)
			return -1;
	}
	read->size = sides[0].size;
	if (!content_known(&sides[0].access.after) || !content_known(&sides[1].access.after)) {
		read->verdict = VERDICT_SKIPPED;
		read->reason = "its data was not recorded";
		return 0;
	}

	struct typed_arg *typed_arg = &read->found.difference.typed_arg, other;
	if (choose_read_type(diff, &sides[0], typed_arg, arena, err) < 0 ||
	    choose_read_type(diff, &sides[1], &other, arena, err) < 0)
		return -1;
	typed_arg_reconcile(typed_arg, &other, arena);
	if (compare_and_trace(diff, sides, &diff->settings.compare_options->tolerance, &read->found,
			      arena, err) < 0)
		return -1;
	verdict_from_lineages(diff, sides, read);
	if (confirm_agreement(diff, sides, read, err) < 0 ||
	    account_for_uninit(diff, sides, read, err) < 0)
		return -1;
	if (read->verdict <= VERDICT_CLOSE && has_written_excess(sides)) {
		read->verdict = VERDICT_SKIPPED;
		read->reason =
			"it takes more in one run than in the other, and the common part agrees";
	}
	if (read_cache_check(diff->timelines[0], err) < 0)
		return -1;
	return read_cache_check(diff->timelines[1], err);
}
