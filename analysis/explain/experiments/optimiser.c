/* Some optimisers regroup a sum to vectorise it, with no flag that lets them. */
#include "analysis/explain/experiments/levers.h"

/* Watching the values keeps the optimiser from it, so no trace shows it. */
static bool fits(const struct operation *operation)
{
	(void)operation;
	return false;
}

/* Beyond rounding, it would be a miscompilation that the flag mends. */
static void offer(struct options *options)
{
	struct inquiry *inquiry = options->inquiry;

	if (!inquiry_has_expectation(inquiry) && !difference_is_large(inquiry->difference))
		offer_measure(options, 0, (struct measure){.added_flag = UNOPTIMISED});
}

const struct lever optimiser_lever = {
	CAUSE_BUILD_FLAG,
	"The optimiser",
	"An optimiser rearranges the arithmetic, which then rounds differently.",
	fits,
	.offer = offer,
};
