/* Flags that both sides have, and that each compiler makes its own use of. */
#include "analysis/explain/experiments/levers.h"
#include "lib/program/meanings.h"
#include "lib/program/sources.h"

/* What a tool or a driver may have added in the recording without leaving a trace. */
static const char *const hidden[] = {"-cl-fast-relaxed-math", UNOPTIMISED,
				     "-cl-single-precision-constant"};

struct flags relaxing_flags(struct inquiry *inquiry, const struct setup *setup)
{
	struct flags all = inquiry_flags(inquiry, setup), relaxing = {0};

	for (size_t i = 0; i < all.count; i++)
		if (flag_meaning(&all.items[i])->effect == EFFECT_ARITHMETIC &&
		    !strstr(all.items[i].name, "correctly-rounded") &&
		    !flags_contain(&relaxing, &all.items[i]))
			must_succeed(flags_append(&relaxing, all.items[i], &inquiry->scratch));
	return relaxing;
}

const char *relaxing_text(struct inquiry *inquiry, const struct setup *setup)
{
	struct flags flags = relaxing_flags(inquiry, setup);

	return flags.count ? must(flags_join(&flags, &inquiry->scratch)) : NULL;
}

static bool fits(const struct operation *operation)
{
	return operation->class == OPERATION_REGROUPED;
}

static void offer(struct options *options)
{
	struct inquiry *inquiry = options->inquiry;
	const struct setup *other = &inquiry->parties[OTHER].setup;
	struct flags flags = relaxing_flags(inquiry, other);

	for (size_t i = 0; i < flags.count; i++)
		if (!strstr(flags.items[i].name, "denorm"))
			offer_measure(options, 0,
				      (struct measure){.dropped_flag = flags.items[i].text});
	if (inquiry->parties[REFERENCE].setup.target || inquiry_has_expectation(inquiry) ||
	    strcmp(inquiry->specimen.recorded->platform, other->target->device.platform) != 0)
		return;
	for (size_t i = 0; i < COUNT_OF(hidden); i++)
		offer_measure(options, i + 1, (struct measure){.added_flag = hidden[i]});
}

const struct lever relaxed_lever = {
	CAUSE_BUILD_FLAG,
	"A flag that relaxes the arithmetic",
	"A build flag relaxes the arithmetic, and the two sides make different use of that.",
	fits,
	.offer = offer,
};
