/* Gives both sides the same work-group size. */
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/source_search.h"

static bool try_size(const struct launch_analysis *analysis, const struct launch *range,
		     struct same_group_size_fact *fact)
{
	struct tested_fix tested = fix_try_on_both(analysis, &(struct variation){.range = range});

	if (tested.agreement == AGREEMENT_NONE)
		return false;
	fact->remedy = remedy_from_fix(analysis, &tested);
	return true;
}

/* For a recording device that is not here to say what it chose. */
static bool try_usual_sizes(const struct launch_analysis *analysis,
			    struct same_group_size_fact *fact)
{
	static const uint64_t usual[] = {256, 1024, 64, 128, 512, 32, 1};
	struct launch range = analysis->launch->command.launch;

	range.local[1] = range.local[2] = 1;
	for (size_t i = 0; i < COUNT_OF(usual); i++) {
		range.local[0] = usual[i];
		if (range.global[0] % usual[i] == 0 && try_size(analysis, &range, fact))
			return true;
	}
	return false;
}

/* Of two sizes that runtimes have chosen, the smaller fits more devices. */
static bool try_known_sizes(const struct launch_analysis *analysis, const struct launch *recorded,
			    const struct launch *other, struct same_group_size_fact *fact)
{
	if (analysis->launch->command.launch.local[0])
		return try_size(analysis, recorded, fact);

	bool is_smaller =
		other->local[0] && ndrange_items(other->local, other->dimensions) <
					   ndrange_items(recorded->local, recorded->dimensions);
	const struct launch *first = is_smaller ? other : recorded,
			    *second = is_smaller ? recorded : other;
	return (first->local[0] && try_size(analysis, first, fact)) ||
	       try_size(analysis, second, fact);
}

void observe_same_group_size(const struct launch_analysis *analysis,
			     struct same_group_size_fact *fact)
{
	/* The first that the source has gives the line. */
	static const char *const queries[] = {"get_local_size", "get_num_groups", "get_local_id",
					      "get_group_id"};
	const struct launch *recorded = analysis_range(analysis, REFERENCE),
			    *other = analysis_range(analysis, OTHER);

	if (memcmp(recorded->local, other->local, other->dimensions * sizeof *other->local) == 0)
		return;
	for (size_t side = 0; side < SIDE_COUNT; side++) {
		const struct launch *range = analysis_range(analysis, side);

		if (range->local[0])
			fact->sizes[side] = ndrange_text(range->local, range->dimensions,
							 analysis->result_arena);
		fact->is_chosen[side] = !analysis->launch->command.launch.local[0] &&
					!analysis->sides[side].setup.side->local[0];
	}
	if (recorded->local[0] || analysis->sides[REFERENCE].setup.target)
		fact->fact.answer = yes_or_no(try_known_sizes(analysis, recorded, other, fact));
	else
		fact->fact.answer = yes_or_no(try_usual_sizes(analysis, fact));
	for (size_t i = 0; IS_YES(fact) && i < COUNT_OF(queries) && !fact->fact.location.line; i++)
		fact->fact.location = source_find(analysis, queries[i], false);
}
