/*
 * A compiler is suspected only by exclusion. The kernel has passed every check, the symptom is more
 * than rounding, and the compiler's own unoptimised build, or else two other implementations, agree
 * against it while none agrees with it.
 *
 * If both sides have the same compiler and build, they cannot contradict each other. The recording
 * is then held against its unoptimised build, by the same rule.
 */
#include "analysis/explain/decide/broken_assumption.h"
#include "analysis/explain/decide/rounding.h"
#include "analysis/explain/decide/traced.h"

#define ARITHMETIC_CAUSES \
	(CAUSE(NON_FINITE) | CAUSE(DENORMALS) | CAUSE(CONTRACTION) | CAUSE(MATH_ACCURACY))
/* The faults whose experiments look closer once there is a difference to look at. */
#define KERNEL_FAULTS \
	(CAUSE(OUT_OF_BOUNDS) | CAUSE(DATA_RACE) | CAUSE(UNINITIALIZED_MEMORY) | \
	 CAUSE(UNDEFINED_OPERATION))
/* What these give is up to the implementation, so being outvoted on them proves nothing. */
#define OPEN_FEATURES (USES_APPROXIMATIONS | USES_SUB_GROUPS | USES_ATOMICS)

/* Whether every check of the kernel was made, at least on a sample, and found nothing. */
static bool is_kernel_cleared(struct decision *decision)
{
	if (!decision->sides->has_source || decision->doubts.count ||
	    decision_blames_program(decision))
		return false;
	for (size_t i = 0; i < decision->gaps.count; i++)
		if (decision->gaps.items[i]->answer == ANSWER_NOT_MEASURED)
			return false;
	return ask_oclgrind(decision, SCOPE_SAMPLE)->result.has_finished;
}

/* The implementations that agree with the opposite side; or -1 if any does not. */
static long votes_against(const struct decision *decision, const struct opinions_fact *poll,
			  size_t side)
{
	const struct sides_fact *sides = decision->sides;
	bool has_opponent =
		!sides->is_same_platform && !sides->is_expected_file && sides->has_result[!side];

	for (size_t i = 0; i < poll->count; i++)
		if (!poll->opinions[i].matches[!side])
			return -1;
	return (long)poll->count + (has_opponent ? 1 : 0);
}

/* Returns NULL unless the flags and the kernel leave the suspect's optimiser no excuse. */
static struct finding *accuse(struct decision *decision, size_t side, enum grade grade)
{
	const struct opinions_fact *poll = ask_opinions(decision, 0);

	if (!IS_NO(ask_strict_build(decision, side)) || !keeps_assumptions(decision))
		return NULL;

	struct finding *finding = conclude(decision, CAUSE_MISCOMPILE, grade, NULL);
	const struct unoptimised_build_fact *unoptimised = ask_unoptimised_build(decision, side);

	finding->form = (unsigned)side;
	finding->log = poll->logs[side];
	if (side == REFERENCE) {
		finding->correct_side[0] = IS_YES(unoptimised) ? "--add-flags" : "--device";
		finding->correct_side[1] =
			IS_YES(unoptimised) ? "-cl-opt-disable" : poll->other_platform;
	}
	cite(decision, finding, &decision->sides->fact);
	cite(decision, finding, &unoptimised->fact);
	cite(decision, finding, &poll->fact);
	cite(decision, finding, &ask_repeatability(decision, 0)->fact);
	cite_ruled_out(decision, finding);
	finding->remedy = ask_workaround(decision, side)->remedy;
	return finding;
}

static void judge_crash(struct decision *decision)
{
	const struct kernel_use_fact *use = ask_kernel_use(decision, 0);

	/* Work-items that wait for each other may hang on any device that runs them in step. */
	if (decision->sides->is_hang && may_use(use, USES_ATOMICS | USES_VOLATILE))
		return;

	const struct unoptimised_build_fact *unoptimised = ask_unoptimised_build(decision, OTHER);
	if (!IS_YES(unoptimised))
		return;

	const struct opinions_fact *poll = ask_opinions(decision, 0);
	long votes = votes_against(decision, poll, OTHER);
	bool is_confirmed = decision->sides->has_result[REFERENCE]
				    ? unoptimised->matches_opposite && votes >= 0
				    : votes > 0;

	if (poll->fact.answer == ANSWER_NOT_MEASURED)
		return;
	/* With atomics, there may be no one result that the builds could agree on. */
	if (is_confirmed || surely_uses(use, USES_ATOMICS))
		accuse(decision, OTHER, is_confirmed ? GRADE_LIKELY : GRADE_POSSIBLE);
}

/* Whether the trace has seen the side get an operation wrong that has one or two right results. */
static bool has_wrong_operation(const struct trace_fact *trace, size_t side)
{
	return trace->violation && trace->violation->class != OPERATION_ACCURACY &&
	       trace->violation->sides[side].conformance == CONFORMANCE_OUTSIDE;
}

static bool is_mended(struct decision *decision, size_t side)
{
	const struct unoptimised_build_fact *unoptimised = ask_unoptimised_build(decision, side);

	return IS_YES(unoptimised) && unoptimised->is_steady && unoptimised->matches_opposite;
}

/*
 * Without the suspect's unoptimised build as a witness, it takes two other implementations, and a
 * result that is not up to the implementation. Arithmetic on ids is, since it wraps as size_t does.
 */
static bool is_outvoted(struct decision *decision, size_t side, long votes)
{
	const struct kernel_use_fact *use = ask_kernel_use(decision, 0);

	return votes >= 2 && !may_use(use, OPEN_FEATURES) &&
	       !address_widths_differ(ask_opinions(decision, 0)) &&
	       !(side == REFERENCE && decision->sides->is_unreproduced) &&
	       !trace_begins_lawfully(ask_trace(decision, 0));
}

/*
 * Sampling at float coordinates has no fixed precision. A CPU samples in floats, which may move a
 * few values across a threshold, but not most of them far. A GPU's weights have as few as 8 bits,
 * and the difference of two close samples is then off by any amount.
 */
static bool is_beyond_sampling(struct decision *decision, size_t side)
{
	if (!ask_opinions(decision, 0)->is_cpu[side] && !IS_NO(ask_rounding_reach(decision, 0)))
		return false;

	const struct wrong_elements_fact *elements = ask_wrong_elements(decision, 0);
	return elements->far_values > elements->values_seen / 2;
}

/* How sure it is that the side's result is the wrong one; GRADES if it need not be. */
static enum grade grade_of_suspect(struct decision *decision, size_t side)
{
	const struct difference *difference = decision->sides->fact.effect;
	const struct trace_fact *trace = ask_trace(decision, 0);
	bool is_beyond_rounding = has_wrong_operation(trace, side);

	if (!is_beyond_rounding) {
		if (!difference_is_beyond_rounding(difference) ||
		    has_wrong_operation(trace, !side) || IS_YES(ask_rounding_reach(decision, 0)))
			return GRADES;
		is_beyond_rounding = IS_NO(ask_rounding_reach(decision, 0));
	}

	const struct opinions_fact *poll = ask_opinions(decision, 0);
	long votes = votes_against(decision, poll, side);
	if (poll->fact.answer == ANSWER_NOT_MEASURED || votes < 0)
		return GRADES;
	if (is_mended(decision, side)) {
		if (is_beyond_rounding)
			return GRADE_LIKELY;
		/* If the reach of rounding is unknown, only a large error counts. */
		return votes && difference_error(difference) >= SEVERITY_LARGE ? GRADE_POSSIBLE
									       : GRADES;
	}
	if (!is_outvoted(decision, side, votes))
		return GRADES;
	if (may_use(ask_kernel_use(decision, 0), USES_IMAGE_READS))
		return is_beyond_sampling(decision, side) ? GRADE_POSSIBLE : GRADES;
	return is_beyond_rounding ? GRADE_LIKELY : GRADES;
}

/* Sides that part at an operation which both do lawfully are left to the remedies for rounding. */
static bool is_left_to_rounding(struct decision *decision)
{
	size_t known = decision->findings.count;

	if (!trace_begins_lawfully(ask_trace(decision, 0)))
		return false;
	if (decision->pair == PAIR_UNOPTIMISED ||
	    !difference_is_beyond_rounding(decision->sides->fact.effect))
		return true;
	decide_on_pair(decision, decision->pair, ARITHMETIC_CAUSES);
	return decision->findings.count > known;
}

/* No later rule looks at PAIR_UNOPTIMISED, so a difference that nobody is blamed for is noted. */
static void doubt_kernel(struct decision *decision)
{
	if (IS_NO(ask_rounding_reach(decision, 0)) &&
	    IS_NO(ask_strict_build(decision, REFERENCE)) && keeps_assumptions(decision))
		add_doubt(decision, &ask_unoptimised_build(decision, REFERENCE)->fact);
}

static void judge_difference(struct decision *decision)
{
	/* Where the order of atomics matters, a difference must first be more than that. */
	if (decision_found(decision, CAUSE(EXECUTION_ORDER), GRADE_POSSIBLE) &&
	    (!difference_is_beyond_rounding(decision->sides->fact.effect) ||
	     ask_opinions(decision, 0)->are_sides_permuted ||
	     !(is_mended(decision, OTHER) || is_mended(decision, REFERENCE))))
		return;

	const struct trace_fact *trace = ask_trace(decision, 0);
	if (!trace->fact.owner || is_left_to_rounding(decision))
		return;

	size_t side = OTHER;
	enum grade grade = grade_of_suspect(decision, OTHER);
	if (grade == GRADES && !decision->sides->is_expected_file) {
		side = REFERENCE;
		grade = grade_of_suspect(decision, REFERENCE);
	}
	if (grade == GRADES && decision->pair == PAIR_UNOPTIMISED)
		doubt_kernel(decision);
	if (grade == GRADES || !keeps_to_defined_operations(decision, trace))
		return;

	struct finding *finding = accuse(decision, side, grade);
	if (!finding)
		return;
	cite_operation(decision, finding, trace,
		       trace->violation ? trace->violation : trace->first);
	add_in_double(decision, finding);
}

/* Whether the sides are one build, which agrees with itself or differs only by varying. */
static bool has_one_build(struct decision *decision)
{
	const struct sides_fact *sides = decision->sides;

	if (decision->pair == PAIR_UNOPTIMISED || !sides->is_same_device || sides->crash ||
	    sides->is_expected_file || !sides->has_result[REFERENCE])
		return false;
	return !IS_YES(sides) || sides->is_unreproduced ||
	       side_varies(ask_repeatability(decision, 0), REFERENCE);
}

static void hold_against_unoptimised(struct decision *decision)
{
	if (IS_NO(ask_simulated_result(decision, 0)))
		return;

	const struct unoptimised_build_fact *unoptimised =
		ask_unoptimised_build(decision, REFERENCE);
	if (IS_YES(unoptimised) && unoptimised->is_steady &&
	    difference_is_beyond_rounding(unoptimised->fact.effect))
		decide_on_pair(decision, PAIR_UNOPTIMISED, KERNEL_FAULTS | CAUSE(MISCOMPILE));
}

void decide_miscompile(struct decision *decision)
{
	bool is_one_build = has_one_build(decision);

	if (!(is_one_build || IS_YES(decision->sides)) || !is_kernel_cleared(decision))
		return;
	if (is_one_build)
		hold_against_unoptimised(decision);
	else if (decision->sides->crash)
		judge_crash(decision);
	else
		judge_difference(decision);
}
