/* The control for native_, half_ and fast_ functions, which have loose error bounds or none. */
#include "analysis/explain/experiments/fp_control.h"

static bool fits(const struct traced_operation *operation)
{
	static const char *const prefixes[] = {"native_", "half_", "fast_"};

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (strncmp(operation->name, prefixes[i], strlen(prefixes[i])) == 0)
			return operation->class == OPERATION_ACCURACY;
	return false;
}

static void offer(struct fp_options *options)
{
	offer_edits(options, 0, SITE_APPROXIMATE, EDIT_PRECISE);
	offer_edits(options, 1, SITE_APPROXIMATE, EDIT_WIDEN);
	options->most_reliable = options->alternatives[1].count ? 1 : 0;
}

const struct fp_control approximations_control = {
	CAUSE_MATH_ACCURACY,
	"The accuracy of native_ and half_ functions",
	"The kernel calls a function that trades accuracy for speed, as each device sees fit.",
	fits,
	.offer = offer,
};
