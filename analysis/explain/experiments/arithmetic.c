/*
 * Tries the floating-point controls singly and together, and keeps the fewest changes that make the
 * sides agree.
 */
#include "analysis/explain/experiments/arithmetic.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/observe/subset.h"

/* Each costs a build on both sides. */
#define MAX_TRIALS_TO_SHRINK 14

/* Flags come first, since they widen every other freedom. The last is a last resort. */
static const struct fp_control *const controls[FP_CONTROL_COUNT] = {
	&relaxed_math_control,	 &denormals_control, &contraction_control,
	&approximations_control, &accuracy_control,  &optimiser_control,
};

#define LAST_RESORT (FP_CONTROL_COUNT - 1)

static bool is_better(const struct tested_fix *tested, const struct tested_fix *best)
{
	return tested->agreement > best->agreement;
}

static struct tested_fix attempt(const struct launch_analysis *analysis, struct fp_changes changes,
				 const bool *chosen)
{
	struct fix fix = fp_changes_fix(analysis, changes, chosen);

	return fix_try(analysis, &fix);
}

static void consider(struct arithmetic_search *work, struct fp_changes changes)
{
	if (!changes.count || work->best.agreement >= AGREEMENT_TOLERANCE)
		return;

	struct tested_fix tested = attempt(work->analysis, changes, NULL);
	if (tested.reason)
		note_skipped(work->analysis, "a remedy", tested.reason);
	if (is_better(&tested, &work->best)) {
		work->best = tested;
		work->changes = changes;
	}
}

static void try_singly(struct arithmetic_search *work, size_t control)
{
	const struct fp_options *options = &work->options[control];

	for (size_t alternative = 0; alternative < MAX_ALTERNATIVES; alternative++)
		consider(work, options->alternatives[alternative]);
}

static void try_together(struct arithmetic_search *work)
{
	struct fp_options all = {.analysis = work->analysis};
	size_t offering = 0;

	for (size_t i = 0; i < FP_CONTROL_COUNT; i++) {
		struct fp_changes alternative =
			work->options[i].alternatives[work->options[i].most_reliable];

		all.control = controls[i];
		offering += alternative.count > 0;
		for (size_t j = 0; j < alternative.count; j++)
			offer_change(&all, 0, alternative.items[j]);
	}
	if (offering > 1)
		consider(work, all.alternatives[0]);
}

static bool still_works(void *context, const bool *chosen)
{
	struct arithmetic_search *work = context;

	if (work->trials++ >= MAX_TRIALS_TO_SHRINK)
		return false;

	struct tested_fix tested = attempt(work->analysis, work->changes, chosen);
	if (tested.agreement < work->best.agreement)
		return false;
	work->best = tested;
	return true;
}

/* Whole controls are dropped first, so that running out of trials leaves no needless cause. */
static void shrink(struct arithmetic_search *work)
{
	size_t count = work->changes.count;
	bool *chosen = work->chosen =
		must(arena_alloc(work->analysis->scratch, count, sizeof(bool)));

	memset(chosen, true, count);
	for (size_t i = 0; i < FP_CONTROL_COUNT; i++) {
		bool *rest = arithmetic_without(work, controls[i]);

		if (rest && still_works(work, rest))
			memcpy(chosen, rest, count);
	}
	subset_minimise(chosen, count, still_works, work);
}

bool *arithmetic_without(const struct arithmetic_search *work, const struct fp_control *control)
{
	size_t count = work->changes.count, dropped = 0, kept = 0;
	bool *rest = must(arena_copy(work->analysis->scratch, work->chosen, count));

	for (size_t i = 0; i < count; i++) {
		dropped += rest[i] && work->changes.items[i].control == control;
		kept += rest[i] &= work->changes.items[i].control != control;
	}
	return dropped && kept ? rest : NULL;
}

double arithmetic_share(const struct arithmetic_search *work, const struct fp_control *control)
{
	const bool *rest = arithmetic_without(work, control);

	return rest ? attempt(work->analysis, work->changes, rest).remaining : 1;
}

const struct traced_operation *arithmetic_origin(const struct arithmetic_search *work,
						 const struct fp_control *control)
{
	const struct trace *trace = instrumented_pair_trace(work->facts);

	for (size_t i = 0; i < trace->origin_count; i++)
		if (control->fits(trace->origins[i]))
			return trace->origins[i];
	return NULL;
}

static void search(struct arithmetic_search *work)
{
	size_t implicated = 0;

	for (size_t i = 0; i < FP_CONTROL_COUNT; i++) {
		work->options[i] = (struct fp_options){work->analysis, .control = controls[i]};
		if (i != LAST_RESORT)
			controls[i]->offer(&work->options[i]);
		implicated += arithmetic_origin(work, controls[i]) != NULL;
	}

	/* If the trace shows several kinds of operation differing, no single control is enough. */
	bool takes_several = implicated > 1 && !instrumented_pair_trace(work->facts)->is_uncertain;
	for (size_t i = 0; i < FP_CONTROL_COUNT; i++)
		if (controls[i] == &relaxed_math_control ||
		    (!takes_several && arithmetic_origin(work, controls[i])))
			try_singly(work, i);
	if (implicated)
		try_together(work);
	for (size_t i = 0; i < FP_CONTROL_COUNT && work->best.agreement == AGREEMENT_NONE; i++)
		if (controls[i] != &relaxed_math_control &&
		    (takes_several || !arithmetic_origin(work, controls[i])))
			try_singly(work, i);
	if (!implicated)
		try_together(work);
	if (work->best.agreement != AGREEMENT_NONE)
		return;
	controls[LAST_RESORT]->offer(&work->options[LAST_RESORT]);
	try_singly(work, LAST_RESORT);
	try_together(work);
}

void try_arithmetic(const struct launch_analysis *analysis)
{
	struct arithmetic_search work = {.analysis = analysis};

	if (!analysis->difference || !analysis->texts.count || analysis->noise)
		return;
	work.facts = analysis_instrumented_pair(analysis);

	const struct trace *trace = instrumented_pair_trace(work.facts);
	for (size_t i = 0; trace->first && !trace->is_uncertain && i < FP_CONTROL_COUNT; i++)
		if (controls[i]->fits(trace->first))
			work.traced = controls[i];
	search(&work);
	if (work.best.agreement == AGREEMENT_NONE) {
		arithmetic_report_without_fix(&work);
		return;
	}
	shrink(&work);
	arithmetic_report(&work);
}
