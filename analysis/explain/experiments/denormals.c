/*
 * The control for denormals: a device may flush them to zero, and may ignore the flag that asks for
 * that.
 */
#include "analysis/explain/experiments/fp_control.h"
#include "lib/program/build_source.h"

#define FLUSH "-cl-denorms-are-zero"

static bool fits(const struct traced_operation *operation)
{
	return operation->class == OPERATION_DENORMAL;
}

static void offer(struct fp_options *options)
{
	const struct launch_analysis *analysis = options->analysis;
	struct flags flags = analysis_flags(analysis, &analysis->sides[OTHER].setup);
	const struct setup *reference = &analysis->sides[REFERENCE].setup;

	if (flags_contain(&flags, &(struct flag){FLUSH, FLUSH, NULL})) {
		offer_change(options, 0, (struct fp_change){.dropped_flag = FLUSH});
		return;
	}
	offer_change(options, 0, (struct fp_change){.added_flag = FLUSH});
	/* Between sides that are alike, flushing on one only would make a difference of its own. */
	if (!reference->target ||
	    probe_fp_behaviour(analysis, reference, NULL).flushes ==
		    probe_fp_behaviour(analysis, &analysis->sides[OTHER].setup, NULL).flushes ||
	    relaxing_flags(analysis, reference).count)
		options->most_reliable = 1;
}

static bool has_worked(const struct fp_behaviour *own, const struct fp_behaviour *other)
{
	return other->is_known ? own->flushes == other->flushes : own->flushes;
}

static const char *describe(const struct fp_behaviour *behaviour)
{
	return behaviour->flushes ? "flushes denormals to zero" : "keeps denormals";
}

const struct fp_control denormals_control = {
	CAUSE_DENORMALS,
	"Flushing of denormals",
	"One side flushes denormal numbers to zero, and the other keeps them.",
	fits,
	offer,
	has_worked,
	describe,
};
