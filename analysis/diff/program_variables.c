/*
 * A capture does not hold program-scope variables. But it shows whether an earlier launch that uses
 * one was given other values in the two runs, and so could have left the variable different.
 */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/read_cache.h"
#include "lib/driver/describe.h"

/* How far the steps of each side have been searched on behalf of one kernel, and the outcome. */
struct variable_search {
	uint32_t searched[2];
	struct variable_source found;
};

static const struct kernel *kernel_of(const struct timeline *timeline, uint32_t step)
{
	return timeline->step_classes[timeline->steps[step].step_class].kernel;
}

/* Whether the other run lacks an earlier launch, has it too late, or gave it other values. */
static bool is_unlike_partner(const struct launch_pair *pair, int side, uint32_t step)
{
	struct timeline *const *timelines = pair->diff->timelines;
	uint32_t partner = pair->diff->alignment.steps[side][step];
	const struct timeline_step *a = &timelines[side]->steps[step],
				   *b = &timelines[!side]->steps[partner];

	if (!partner || partner > pair->steps[!side] || a->scalars != b->scalars ||
	    a->range != b->range || a->use_count != b->use_count)
		return true;
	for (uint32_t i = 0; i < a->use_count; i++) {
		const struct step_use *own = &step_uses(timelines[side], a)[i];

		if (own->producer && own->content != step_uses(timelines[!side], b)[i].content)
			return true;
	}
	return false;
}

/* Sets *name to a variable that both launches use, or to "" without source. Returns 1, 0 or -1. */
static int find_shared_variable(const struct launch_pair *pair, int side, uint32_t step,
				const char **name)
{
	struct timeline *timeline = pair->diff->timelines[side];
	const struct kernel_tree *own =
		read_analysis_tree(&timeline->reads, &pair->commands[side], pair->err);
	const struct command *earlier = read_cache_command(timeline, step);
	const struct kernel_tree *other =
		own && read_cache_check(timeline, pair->err) == 0
			? read_analysis_tree(&timeline->reads, earlier, pair->err)
			: NULL;

	if (!other)
		return -1;
	*name = "";
	if (!own->function_count || !other->function_count)
		return 1;
	for (const char *at = own->globals; *at; at += strlen(*name) + 1) {
		*name = must(arena_copy(&pair->diff->arena, at + 1, strcspn(at + 1, " ")));
		if (has_word(other->globals, *name))
			return 1;
	}
	return 0;
}

static int search_side(const struct launch_pair *pair, int side, struct variable_search *search)
{
	const struct timeline *timeline = pair->diff->timelines[side];
	const struct build *build =
		reader_build(timeline->reader, pair->kernels[side]->build, pair->err);
	int found = build ? build_has_globals(timeline->types, build, pair->err) : -1;

	if (found <= 0)
		return found;
	while (search->searched[side] + 1 < pair->steps[side]) {
		uint32_t step = ++search->searched[side];
		const struct kernel *kernel = kernel_of(timeline, step);
		const char *name;

		if (!kernel || kernel->build != build->id || !is_unlike_partner(pair, side, step) ||
		    !(found = find_shared_variable(pair, side, step, &name)))
			continue;
		if (found > 0)
			search->found = (struct variable_source){side, step, name};
		return MIN(found, 0);
	}
	return 0;
}

int find_variable_source(const struct launch_pair *pair, struct variable_source *source)
{
	struct variable_search *search = MAP_GET(&pair->diff->variable_searches,
						 pair->kernels[0]->id, struct variable_search);

	for (int side = 0; side < 2 && !search->found.step; side++)
		if (search_side(pair, side, search) < 0)
			return -1;
	*source = search->found;
	return source->step && source->step < pair->steps[source->side];
}
