/*
 * A capture does not hold the values of program-scope variables. But it shows whether an earlier
 * launch that uses such a variable had different inputs in the two runs, and so may have left the
 * variable different.
 */
#include "analysis/diff/diff_private.h"
#include "analysis/diff/read_cache.h"
#include "lib/driver/describe.h"

/* The search on behalf of one kernel. Its next launch resumes the search where it stopped. */
struct variable_search {
	uint32_t searched[2];
	struct variable_source found;
};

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

/*
 * Whether the pair and an earlier launch may share a variable: 1, 0 or -1. Sets *name to the
 * variable, or to "" if the source is not available.
 */
static int find_shared_variable(const struct launch_pair *pair, int side, uint32_t step,
				const char **name)
{
	struct timeline *timeline = pair->diff->timelines[side];
	const struct kernel_tree *own =
		read_analysis_tree(&timeline->reads, &pair->commands[side], pair->err);

	if (!own)
		return -1;

	const struct command *earlier = read_cache_command(timeline, step);
	if (read_cache_check(timeline, pair->err) < 0)
		return -1;

	const struct kernel_tree *other = read_analysis_tree(&timeline->reads, earlier, pair->err);
	if (!other)
		return -1;
	*name = "";
	if (!own->function_count || !other->function_count)
		return 1;
	/* Each name in `globals` follows a space. */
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
	int has_globals = build ? build_has_globals(timeline->types, build, pair->err) : -1;

	if (has_globals <= 0)
		return has_globals;
	while (search->searched[side] + 1 < pair->steps[side]) {
		uint32_t step = ++search->searched[side];
		const struct kernel *kernel = step_kernel(timeline, step);
		const char *name;

		if (!kernel || kernel->build != build->id || !is_unlike_partner(pair, side, step))
			continue;

		int is_shared = find_shared_variable(pair, side, step, &name);
		if (is_shared < 0)
			return -1;
		if (is_shared) {
			search->found = (struct variable_source){side, step, name};
			break;
		}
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
