/* The control for accuracy: division, sqrt and most built-in functions may be off by a few ULP. */
#include "analysis/explain/experiments/fp_control.h"
#include "lib/driver/driver.h"

static bool fits(const struct traced_operation *operation)
{
	return operation->class == OPERATION_ACCURACY && !approximations_control.fits(operation);
}

/* NVIDIA's compiler takes neither the flag nor double, unasked, in a language before 1.2. */
static void offer_newer_language(struct fp_options *options, size_t alternative)
{
	const struct launch_analysis *analysis = options->analysis;
	struct flags flags = analysis_flags(analysis, &analysis->sides[OTHER].setup);
	const char *text = must(flags_join(&flags, analysis->scratch));

	if (options->alternatives[alternative].count &&
	    (strstr(text, "-cl-std=CL1.0") || strstr(text, "-cl-std=CL1.1")))
		offer_change(options, alternative,
			     (struct fp_change){.added_flag = "-cl-std=CL1.2",
						.dropped_flag = strstr(text, "-cl-std=CL1.0")
									? "-cl-std=CL1.0"
									: "-cl-std=CL1.1"});
}

static void offer(struct fp_options *options)
{
	if (has_site(options, SITE_DIVISION) || has_site(options, SITE_SQRT))
		offer_change(
			options, 0,
			(struct fp_change){.added_flag = "-cl-fp32-correctly-rounded-divide-sqrt",
					   .needs = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT});
	offer_edits(options, 1, SITE_DIVISION, EDIT_WIDEN);
	offer_edits(options, 1, SITE_SQRT, EDIT_WIDEN);
	offer_edits(options, 1, SITE_FUNCTION, EDIT_WIDEN);
	offer_newer_language(options, 0);
	offer_newer_language(options, 1);
	options->most_reliable = options->alternatives[1].count ? 1 : 0;
}

static bool has_worked(const struct fp_behaviour *own, const struct fp_behaviour *other)
{
	(void)other;
	return own->divides_exactly;
}

const struct fp_control accuracy_control = {
	CAUSE_MATH_ACCURACY,
	"The accuracy of division and of built-in functions in float",
	"The sides round a division or a built-in function differently.",
	fits,
	offer,
	.has_worked = has_worked,
};
