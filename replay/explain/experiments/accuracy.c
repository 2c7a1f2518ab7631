/* Division, sqrt and most built-in functions may be off by a few units in the last place. */
#include "base/opencl.h"
#include "replay/explain/experiments/levers.h"

static bool fits(const struct operation *operation)
{
	return operation->class == OPERATION_ACCURACY && !approximations_lever.fits(operation);
}

static void offer(struct options *options)
{
	if (has_site(options, SITE_DIVISION) || has_site(options, SITE_SQRT))
		offer_measure(
			options, 0,
			(struct measure){.added_flag = "-cl-fp32-correctly-rounded-divide-sqrt",
					 .needs = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT});
	offer_edits(options, 1, SITE_DIVISION, TREAT_WIDEN);
	offer_edits(options, 1, SITE_SQRT, TREAT_WIDEN);
	offer_edits(options, 1, SITE_FUNCTION, TREAT_WIDEN);
	options->surest = options->ways[1].count ? 1 : 0;
}

static bool has_worked(const struct habits *own, const struct habits *other)
{
	(void)other;
	return own->divides_exactly;
}

const struct lever accuracy_lever = {
	CAUSE_MATH_ACCURACY,
	"The accuracy of division and of built-in functions in float",
	"The sides round a division or a built-in function differently.",
	fits,
	offer,
	.has_worked = has_worked,
};
