/* Division, sqrt and most built-in functions may be off by a few units in the last place. */
#include "analysis/explain/experiments/levers.h"
#include "lib/base/opencl.h"

static bool fits(const struct operation *operation)
{
	return operation->class == OPERATION_ACCURACY && !approximations_lever.fits(operation);
}

/* NVIDIA's compiler takes neither the flag nor double, unasked, in a language before 1.2. */
static void offer_newer_language(struct options *options, size_t way)
{
	struct inquiry *inquiry = options->inquiry;
	struct flags flags = inquiry_flags(inquiry, &inquiry->parties[OTHER].setup);
	const char *text = must(flags_join(&flags, &inquiry->scratch));

	if (options->ways[way].count &&
	    (strstr(text, "-cl-std=CL1.0") || strstr(text, "-cl-std=CL1.1")))
		offer_measure(options, way,
			      (struct measure){.added_flag = "-cl-std=CL1.2",
					       .dropped_flag = strstr(text, "-cl-std=CL1.0")
								       ? "-cl-std=CL1.0"
								       : "-cl-std=CL1.1"});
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
	offer_newer_language(options, 0);
	offer_newer_language(options, 1);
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
