/* Tests whether the sides agree when both have the same work-group size. */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/source_search.h"

/* The first that the source has gives the line. */
static const char *const queries[] = {"get_local_size", "get_num_groups", "get_local_id",
				      "get_group_id"};

/* Tried where the recording device is not here to say what it chose. */
static const uint64_t likely_sizes[] = {256, 1024, 64, 128, 512, 32, 1};

static bool has_race(const struct launch_analysis *analysis)
{
	for (size_t i = 0; i < analysis->findings.count; i++)
		if (analysis->findings.items[i]->cause == CAUSE_DATA_RACE ||
		    analysis->findings.items[i]->cause == CAUSE_EXECUTION_ORDER)
			return true;
	return false;
}

static const char *size_text(const struct launch_analysis *analysis, const struct launch *range)
{
	return ndrange_text(range->local, range->dimensions, analysis->result_arena);
}

static void describe_choice(const struct launch_analysis *analysis, struct finding *finding,
			    size_t side)
{
	const struct launch *range = analysis_range(analysis, side);
	bool is_given = analysis->launch->command.launch.local[0] ||
			analysis->sides[side].setup.side->local[0];

	if (range->local[0])
		add_evidence(analysis, finding,
			     is_given ? "The work-group size on %s is %s"
				      : "The application leaves the size open, and %s chooses %s",
			     analysis->sides[side].name, size_text(analysis, range));
}

static bool try_size(const struct launch_analysis *analysis, const struct launch *range)
{
	struct variation variation = {.range = range};
	struct tested_fix tested = fix_try_on_both(analysis, &variation);

	if (tested.agreement == AGREEMENT_NONE)
		return false;

	struct finding *finding =
		add_finding(analysis, CAUSE_WORK_GROUP_SIZE,
			    "The result depends on the work-group size, which is not "
			    "the same on the two sides.");
	for (size_t side = 0; side < SIDE_COUNT; side++)
		describe_choice(analysis, finding, side);
	for (size_t i = 0; i < COUNT_OF(queries) && !finding->location.line; i++)
		finding->location = source_find(analysis, queries[i], false);
	remedy_from_fix(analysis, finding, &tested,
			analysis_printf(analysis, "Launch with a work-group size of %s",
					size_text(analysis, range)));

	/* What faults were found with one size follow from the size. */
	struct findings *own = &analysis->findings;
	memmove(own->items + 1, own->items, (own->count - 1) * sizeof(struct finding *));
	own->items[0] = finding;
	return true;
}

static void try_likely_sizes(const struct launch_analysis *analysis)
{
	for (size_t i = 0; i < COUNT_OF(likely_sizes); i++) {
		struct launch *range = must(arena_copy(
			analysis->result_arena, &analysis->launch->command.launch, sizeof *range));

		range->local[0] = likely_sizes[i];
		range->local[1] = range->local[2] = 1;
		if (range->global[0] % range->local[0] == 0 && try_size(analysis, range))
			return;
	}
	add_ruled_out(analysis, "No usual work-group size gives the recorded result");
}

/* Of two sizes that runtimes have chosen, the smaller fits more devices. */
static bool try_known_sizes(const struct launch_analysis *analysis, const struct launch *recorded,
			    const struct launch *other)
{
	if (analysis->launch->command.launch.local[0])
		return try_size(analysis, recorded);

	bool is_smaller =
		other->local[0] && ndrange_items(other->local, other->dimensions) <
					   ndrange_items(recorded->local, recorded->dimensions);
	const struct launch *first = is_smaller ? other : recorded,
			    *second = is_smaller ? recorded : other;
	return (first->local[0] && try_size(analysis, first)) || try_size(analysis, second);
}

void try_work_group_size(const struct launch_analysis *analysis)
{
	if (has_race(analysis) || analysis_has_expected_file(analysis) ||
	    (analysis->is_explained &&
	     analysis->findings.items[0]->cause > CAUSE_UNINITIALIZED_MEMORY))
		return;

	const struct launch *recorded = analysis_range(analysis, REFERENCE),
			    *other = analysis_range(analysis, OTHER);
	if (memcmp(recorded->local, other->local, other->dimensions * sizeof *other->local) == 0)
		return;
	if (!recorded->local[0] && !analysis->sides[REFERENCE].setup.target)
		try_likely_sizes(analysis);
	else if (!try_known_sizes(analysis, recorded, other))
		add_ruled_out(analysis, "The sides still differ with the same work-group size");
}
