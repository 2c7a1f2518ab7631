/*
 * A capture holds no printed text, and a diff runs nothing. Two launches are known to print the
 * same text only if they had the same device, code, arguments and inputs.
 */
#include "analysis/diff/diff_private.h"

/* The printf_traits of a side's launch, or -1. */
static int traits_of(const struct diff *diff, int side, uint32_t step, struct error *err)
{
	struct timeline *timeline = diff->timelines[side];
	const struct kernel *kernel = step_kernel(timeline, step);
	const struct printf_usage *usage =
		printf_usage_of(&timeline->printf_cache, timeline->reader, kernel, err);

	if (!usage)
		return -1;
	if (!usage->program_may_print)
		return 0;

	/* Any kernel can leave a value in a program-scope variable for another to print. */
	const struct build *build = reader_build(timeline->reader, kernel->build, err);
	int has_globals = build ? build_has_globals(timeline->types, build, err) : -1;
	if (has_globals < 0)
		return -1;
	return usage->traits | (has_globals ? PRINTF_IS_CALLED : 0);
}

int printed_text_may_differ(struct diff *diff, const struct diff_launch *launch,
			    struct arena *arena, struct error *err)
{
	struct changes changes = {0};
	struct launch_pair pair;
	int first = traits_of(diff, 0, launch->step, err);

	if (first < 0)
		return -1;

	int second = traits_of(diff, 1, launch->partner, err);
	if (second < 0)
		return -1;
	if (!first && !second)
		return 0;
	if (launch_pair_load(&pair, diff, launch->step, arena, err) < 0 ||
	    launch_pair_changes(&pair, &changes) < 0)
		return -1;
	return changes.count ? 1 : inputs_differ(&pair);
}
