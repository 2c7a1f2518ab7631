/* A device may flush denormal floats to zero, and may ignore the flag that asks for it. */
#include "analysis/explain/experiments/levers.h"
#include "lib/program/sources.h"

#define FLUSH "-cl-denorms-are-zero"

static bool fits(const struct operation *operation)
{
	return operation->class == OPERATION_DENORMAL;
}

static void offer(struct options *options)
{
	struct inquiry *inquiry = options->inquiry;
	struct flags flags = inquiry_flags(inquiry, &inquiry->parties[OTHER].setup);
	const struct setup *reference = &inquiry->parties[REFERENCE].setup;

	if (flags_contain(&flags, &(struct flag){FLUSH, FLUSH, NULL})) {
		offer_measure(options, 0, (struct measure){.dropped_flag = FLUSH});
		return;
	}
	offer_measure(options, 0, (struct measure){.added_flag = FLUSH});
	/* Between sides that are alike, flushing on one only would make a difference of its own. */
	if (!reference->target ||
	    probe_habits(inquiry, reference, NULL).flushes ==
		    probe_habits(inquiry, &inquiry->parties[OTHER].setup, NULL).flushes ||
	    relaxing_flags(inquiry, reference).count)
		options->surest = 1;
}

static bool has_worked(const struct habits *own, const struct habits *other)
{
	return other->are_known ? own->flushes == other->flushes : own->flushes;
}

static const char *describe(const struct habits *habits)
{
	return habits->flushes ? "flushes denormals to zero" : "keeps denormals";
}

const struct lever denormals_lever = {
	CAUSE_DENORMALS,
	"Flushing of denormals",
	"One side flushes denormal numbers to zero, and the other keeps them.",
	fits,
	offer,
	has_worked,
	describe,
};
