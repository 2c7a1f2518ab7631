/*
 * The control of last resort: some optimisers regroup a sum to vectorise it, with no flag that
 * allows that.
 */
#include "analysis/explain/experiments/fp_control.h"

/* Logging the values prevents the regrouping, so no trace shows it. */
static bool fits(const struct traced_operation *operation)
{
	(void)operation;
	return false;
}

/* Beyond rounding, it would be a miscompilation that the flag mends. */
static void offer(struct fp_options *options)
{
	const struct launch_analysis *analysis = options->analysis;

	if (!analysis_has_expected_file(analysis) &&
	    !difference_is_beyond_rounding(analysis->difference))
		offer_change(options, 0, (struct fp_change){.added_flag = OPT_DISABLE});
}

const struct fp_control optimiser_control = {
	CAUSE_BUILD_FLAG,
	"The optimiser",
	"An optimiser rearranges the arithmetic, which then rounds differently.",
	fits,
	.offer = offer,
};
