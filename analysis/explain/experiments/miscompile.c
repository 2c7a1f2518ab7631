/*
 * A compiler is suspected only by exclusion: the difference is beyond rounding, the kernel shows no
 * undefined behaviour, and its own unoptimised build or other implementations agree against it.
 */
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/experiments/fp_control.h"
#include "analysis/explain/observe/instrumented_pair.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/source_search.h"

#define MAX_VOTERS 3

static const struct variation unoptimised = {.added_flags = OPT_DISABLE};

struct compiler_vote {
	size_t side;
	const struct side_result *suspect, *opponent;
	const struct device *device;
	/* Whether its unoptimised build sides with the opponent. */
	bool is_mended;
	/* Other implementations that do. */
	struct string_set against;
	/* Whether one sides with the suspect, or with neither. */
	bool is_contested;
};

static const struct device *device_of(const struct launch_analysis *analysis, size_t side)
{
	return side == REFERENCE ? analysis->launch->recorded
				 : &analysis->sides[OTHER].setup.target->device;
}

static void add_vote(const struct launch_analysis *analysis, struct compiler_vote *vote,
		     const struct device *device, const struct byte_source *outputs)
{
	if (!outputs || strcmp(device->platform, vote->device->platform) == 0)
		return;
	if (analysis_agreement(analysis, vote->opponent->outputs, outputs) == AGREEMENT_NONE)
		vote->is_contested = true;
	else
		string_set_add(&vote->against, device_title(device), analysis->scratch);
}

static void collect_votes(const struct launch_analysis *analysis, struct compiler_vote *vote)
{
	const struct explainer *explainer = analysis->explainer;
	const struct oclgrind_run *oclgrind = analysis_oclgrind_run(analysis);
	const struct device *opponent = device_of(analysis, !vote->side);
	struct variation variation = {.range = analysis_range(analysis, REFERENCE)};
	unsigned heard = 0;

	if (!analysis_has_expected_file(analysis))
		add_vote(analysis, vote, opponent, vote->opponent->outputs);
	if (explainer->oclgrind_target && oclgrind_ran_all_groups(oclgrind))
		add_vote(analysis, vote, &explainer->oclgrind_target->device, oclgrind->outputs);
	for (size_t i = 0; i < explainer->catalog.count && heard < MAX_VOTERS; i++) {
		struct setup setup = {&explainer->catalog.targets[i],
				      analysis->check_side.setup.side};
		const struct device *device = &setup.target->device;

		if (vote->is_contested || is_oclgrind(analysis, &setup) ||
		    !strcmp(device->platform, vote->device->platform) ||
		    (!strcmp(device->platform, opponent->platform) &&
		     !analysis_has_expected_file(analysis)))
			continue;
		add_vote(analysis, vote, device, analysis_outputs(analysis, &setup, &variation));
		heard++;
	}
}

/* Flags such as -cl-fast-relaxed-math allow the optimiser to change results at will. */
static bool has_fast_math(const struct launch_analysis *analysis, const struct compiler_vote *vote)
{
	const struct setup *setup = &vote->suspect->setup;
	struct variation strict = {
		.dropped_flags = relaxing_text(
			analysis, setup->target ? setup : &analysis->check_side.setup)};

	if (!strict.dropped_flags)
		return false;

	struct execution result = analysis_execute(analysis, setup, &strict, analysis->scratch);
	return result.outputs ? !analysis_same(analysis, vote->suspect->outputs, result.outputs)
			      : !result.was_built;
}

/* What these give is up to the implementation, so being outvoted on them proves nothing. */
static bool has_impl_defined_ops(const struct launch_analysis *analysis)
{
	struct instrumented_pair *facts = analysis_instrumented_pair(analysis);
	size_t count;
	const struct site *sites = instrumented_pair_sites(facts, &count);

	for (size_t i = 0; i < count; i++)
		if (sites[i].kind == SITE_APPROXIMATE)
			return true;
	return facts->reason || source_mentions(analysis, "read_image") ||
	       source_mentions(analysis, "sub_group");
}

static bool loses_vote(const struct launch_analysis *analysis, struct compiler_vote *vote)
{
	const struct side_result *suspect = vote->suspect;
	enum rounding_answer rounding =
		instrumented_pair_rounding(analysis_instrumented_pair(analysis))->answer;

	vote->is_mended = analysis_agreement(analysis, vote->opponent->outputs,
					     analysis_outputs(analysis, &suspect->setup,
							      &unoptimised)) != AGREEMENT_NONE;
	if (!vote->is_mended && (rounding == ROUNDING_UNKNOWN || has_impl_defined_ops(analysis)))
		return false;
	collect_votes(analysis, vote);
	if (vote->is_contested || (!vote->is_mended && vote->against.count < 2))
		return false;
	/* If the effect of rounding is unknown, any error that is not large is left to it. */
	if (rounding == ROUNDING_UNKNOWN && analysis->difference &&
	    (!vote->against.count || difference_error(analysis->difference) < SEVERITY_LARGE))
		return false;
	return !has_fast_math(analysis, vote);
}

static void find_remedy(const struct launch_analysis *analysis, struct finding *finding,
			const struct compiler_vote *vote)
{
	static const struct {
		struct variation variation;
		const char *action;
	} remedies[] = {
		{{.preamble = NO_CONTRACTION}, "Until the compiler is mended, add this pragma"},
		{{.added_flags = OPT_DISABLE},
		 "Until the compiler is mended, build with " OPT_DISABLE},
	};

	finding->remedy.text =
		"Use another version of the driver, and report the fault to its maker.";
	for (size_t i = 0; i < COUNT_OF(remedies) && vote->suspect->setup.target; i++) {
		struct fix fix = {0};

		fix.setups[vote->side] = vote->suspect->setup;
		fix.variations[vote->side] = remedies[i].variation;

		struct tested_fix tested = fix_try(analysis, &fix);
		if (tested.agreement != AGREEMENT_NONE) {
			remedy_from_fix(analysis, finding, &tested, remedies[i].action);
			return;
		}
	}
}

static void report_finding(const struct launch_analysis *analysis, struct compiler_vote *vote)
{
	struct instrumented_pair *facts = analysis_instrumented_pair(analysis);
	const struct trace *trace = instrumented_pair_trace(facts);
	const struct side_result *suspect = vote->suspect;
	const char *title = device_title(vote->device);
	struct finding *finding = add_finding(
		analysis, CAUSE_MISCOMPILE,
		analysis_printf(analysis,
				"Suspected miscompilation by %s %s: no fault was found in "
				"the kernel.",
				title, vote->device->driver_version));

	finding->is_guess = analysis->difference && facts->rounding->answer == ROUNDING_UNKNOWN;
	if (suspect->reason)
		add_evidence(analysis, finding, "On %s, %s", title, suspect->reason);
	if (vote->is_mended)
		string_set_add(&vote->against, "its own build with " OPT_DISABLE,
			       analysis->scratch);
	add_evidence(analysis, finding, "It is contradicted by %s%s",
		     string_set_join(&vote->against, analysis->scratch),
		     vote->against.count > 1 ? ", which agree with each other" : "");
	if (difference_is_beyond_rounding(analysis->difference) &&
	    facts->rounding->answer != ROUNDING_CAN)
		add_evidence(analysis, finding, "%s", facts->rounding->text);
	else if (analysis->difference)
		add_evidence(analysis, finding,
			     "Rounding could have an effect of this size, but cannot give this "
			     "operation's result");
	if (try_stale_local_memory(analysis, &suspect->setup, NULL) == STALE_MATTERS)
		add_evidence(
			analysis, finding,
			"Its result depends on stale local memory, which the source never reads");
	add_ruled_out_as_evidence(analysis, finding);
	instrumented_pair_cite_operation(facts, finding,
					 trace->violation ? trace->violation : trace->first);
	finding->log = analysis_build_log(analysis, vote->side);
	if (vote->side == REFERENCE) {
		finding->correct_side[0] = vote->is_mended ? "--add-flags" : "--device";
		finding->correct_side[1] =
			vote->is_mended ? OPT_DISABLE
					: analysis_printf(analysis, "%s",
							  device_of(analysis, OTHER)->platform);
	}
	find_remedy(analysis, finding, vote);
}

/* Whether the trace shows the sides part at an operation that both may do as they do. */
static bool begins_lawfully(const struct launch_analysis *analysis)
{
	const struct trace *trace = instrumented_pair_trace(analysis_instrumented_pair(analysis));

	return trace->first && !trace->violation && !trace->is_uncertain && !trace->log_sensitive &&
	       trace->first->class <= OPERATION_REGROUPED;
}

/* An operation with one or two right results, which the trace has seen a side get wrong. */
static const struct traced_operation *wrong_operation(const struct launch_analysis *analysis)
{
	const struct traced_operation *violation =
		reliable_violation(instrumented_pair_trace(analysis_instrumented_pair(analysis)));

	return violation && violation->class != OPERATION_ACCURACY ? violation : NULL;
}

/* Either the size of the difference tells, or a single wrong operation. */
static bool is_beyond_rounding(const struct launch_analysis *analysis, size_t side)
{
	bool has_crashed = !analysis->sides[OTHER].outputs;

	if ((has_crashed || difference_is_beyond_rounding(analysis->difference)) &&
	    instrumented_pair_rounding(analysis_instrumented_pair(analysis))->answer !=
		    ROUNDING_CAN)
		return true;

	const struct traced_operation *wrong = wrong_operation(analysis);
	return wrong && wrong->sides[side].conformance == CONFORMANCE_OUTSIDE;
}

static void suspect_compilers(const struct launch_analysis *analysis, bool is_last_resort)
{
	bool has_crashed = !analysis->sides[OTHER].outputs;

	if (analysis->possible_ub || !analysis->sides[REFERENCE].outputs ||
	    !analysis->texts.count || analysis_has_fault(analysis) ||
	    begins_lawfully(analysis) != is_last_resort)
		return;
	for (size_t side = SIDE_COUNT; side--;) {
		struct compiler_vote vote = {side, &analysis->sides[side], &analysis->sides[!side],
					     .device = device_of(analysis, side)};

		if (side == REFERENCE && (has_crashed || analysis_has_expected_file(analysis)))
			break;
		if (!is_beyond_rounding(analysis, side) || !loses_vote(analysis, &vote) ||
		    (is_last_resort && !vote.is_mended))
			continue;
		try_undefined_behaviour(analysis, vote.suspect);
		if (!analysis->possible_ub && runner_time_left(analysis->runner))
			report_finding(analysis, &vote);
		return;
	}
}

void try_miscompile(const struct launch_analysis *analysis)
{
	suspect_compilers(analysis, false);
}

void try_miscompile_after_rounding(const struct launch_analysis *analysis)
{
	suspect_compilers(analysis, true);
}
