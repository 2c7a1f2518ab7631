/* The control for relaxing flags that both sides have and each compiler uses in its own way. */
#include "analysis/explain/experiments/fp_control.h"
#include "lib/program/build_source.h"
#include "lib/program/flag_meaning.h"

/* What a tool or a driver may have added in the recording without leaving a trace. */
static const char *const hidden[] = {"-cl-fast-relaxed-math", OPT_DISABLE,
				     "-cl-single-precision-constant"};

struct flags relaxing_flags(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags all = analysis_flags(analysis, setup), relaxing = {0};

	for (size_t i = 0; i < all.count; i++)
		if (flag_meaning(&all.items[i])->effect == EFFECT_ARITHMETIC &&
		    !strstr(all.items[i].name, "correctly-rounded") &&
		    !flags_contain(&relaxing, &all.items[i]))
			must_succeed(flags_append(&relaxing, all.items[i], analysis->scratch));
	return relaxing;
}

const char *relaxing_text(const struct launch_analysis *analysis, const struct setup *setup)
{
	struct flags flags = relaxing_flags(analysis, setup);

	return flags.count ? must(flags_join(&flags, analysis->scratch)) : NULL;
}

static bool fits(const struct traced_operation *operation)
{
	return operation->class == OPERATION_REGROUPED;
}

static void offer(struct fp_options *options)
{
	const struct launch_analysis *analysis = options->analysis;
	const struct setup *other = &analysis->sides[OTHER].setup;
	struct flags flags = relaxing_flags(analysis, other);

	for (size_t i = 0; i < flags.count; i++)
		if (!strstr(flags.items[i].name, "denorm"))
			offer_change(options, 0,
				     (struct fp_change){.dropped_flag = flags.items[i].text});
	if (analysis->sides[REFERENCE].setup.target || analysis_has_expected_file(analysis) ||
	    strcmp(analysis->launch->recorded->platform, other->target->device.platform) != 0)
		return;
	for (size_t i = 0; i < COUNT_OF(hidden); i++)
		offer_change(options, i + 1, (struct fp_change){.added_flag = hidden[i]});
}

const struct fp_control relaxed_math_control = {
	CAUSE_BUILD_FLAG,
	"A flag that relaxes the arithmetic",
	"A build flag relaxes the arithmetic, and the two sides make different use of that.",
	fits,
	.offer = offer,
};
