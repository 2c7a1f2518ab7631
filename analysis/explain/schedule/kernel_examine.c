/* Takes the launches that a struct kernel_state has picked through the experiments. */
#include <assert.h>

#include "analysis/explain/observe/fix.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/schedule/examine.h"
#include "analysis/explain/schedule/kernel_state.h"

/* How many differing launches of one kernel go through the experiments. */
#define MAX_DIFFERING_ANALYSES 3

/* A series of analyses of one kernel's launches. */
struct kernel_pass {
	struct explainer *explainer;
	struct coverage *coverage;
	struct findings *findings;
	unsigned analyses_left;
	/* How many launches were analysed, or tried with a fix. */
	uint64_t visited;
	/* How the launches differed when they were first compared, or NULL. */
	const struct difference *known_difference;
	/* The latest finding whose remedy can be tried on other launches, or NULL. */
	struct finding *mended;
};

/*
 * If the other side cannot execute the launch, the check side replaces it, so that faults are still
 * sought. Returns false if that fails too, or the time is up.
 */
static bool run_other_side(struct launch_analysis *analysis)
{
	struct execution result = analysis_compare(analysis, analysis->result_arena);

	if (result.reason && !crashed_or_hung(&result)) {
		struct side_result *other = &analysis->sides[OTHER];

		*other = analysis->check_side;
		other->outputs = analysis_outputs(analysis, &other->setup, NULL);
		if (!other->outputs)
			return false;
	}
	return runner_time_left(analysis->runner);
}

static void analyse(struct kernel_pass *pass, struct launch_analysis *analysis)
{
	pass->analyses_left--;
	if (!analysis->difference && analysis->sides[OTHER].outputs)
		analysis->earlier_difference = pass->known_difference;

	struct decision decision = examine_launch(analysis);
	for (size_t i = decision.findings.count; i--;) {
		struct finding *finding = decision.findings.items[i];

		if (finding->remedy.agreement != AGREEMENT_NONE)
			finding->mended_launches = 1;
		if (finding->remedy.fix)
			pass->mended = finding;
	}
	for (size_t i = 0; i < decision.findings.count; i++)
		findings_append(pass->findings, decision.findings.items[i], analysis->result_arena);
	if (!decision_is_open(&decision) || decision.findings.count) {
		pass->coverage->examined++;
		if (known_oclgrind(analysis->facts, PAIR_GIVEN, SCOPE_SAMPLE)->result.has_finished)
			pass->coverage->simulated++;
	}
}

/* If an earlier launch's fix mends this launch, it has the same cause and needs no experiments. */
static void visit_launch(struct kernel_pass *pass, uint64_t number)
{
	SCOPED_ARENA(arena);
	struct finding *mended = pass->mended;
	struct command command;
	struct launch_analysis analysis;

	if (!explainer_can_continue(pass->explainer) ||
	    !explainer_read_launch(pass->explainer, number, &command, &arena))
		return;
	if (!analysis_open(&analysis, pass->explainer, &command) && run_other_side(&analysis)) {
		pass->visited++;
		if (mended && analysis.difference &&
		    fix_try(&analysis, mended->remedy.fix).agreement != AGREEMENT_NONE) {
			mended->mended_launches++;
			mended->launches++;
		} else if (pass->analyses_left && explainer_can_continue(pass->explainer)) {
			analyse(pass, &analysis);
		}
	}
	analysis_close(&analysis);
}

void kernel_state_examine_differing(struct explainer *explainer, struct kernel_state *state)
{
	struct findings findings = {0};
	struct coverage coverage = {0};
	struct kernel_pass pass = {explainer, &coverage, &findings, MAX_DIFFERING_ANALYSES,
				   .known_difference = state->worst_difference};
	bool has_worse = severity_is_far_worse(state->worst_severity, state->earliest_severity);

	visit_launch(&pass, state->earliest);
	if (has_worse)
		visit_launch(&pass, state->worst);
	state->has_pending_differing = !explainer_can_continue(explainer);
	for (size_t i = 0; pass.mended && i < state->other_count; i++)
		if (state->others[i] != state->earliest &&
		    !(has_worse && state->others[i] == state->worst))
			visit_launch(&pass, state->others[i]);
	/* A second pass that was cut short must not replace the findings of the first. */
	if (state->has_pending_differing && state->in_differing.count &&
	    (!findings.count || findings.items[0]->is_unfinished))
		return;
	state->in_differing = findings;
	state->differing_visited = pass.visited;
	state->coverage->examined += coverage.examined - state->differing_coverage.examined;
	state->coverage->simulated += coverage.simulated - state->differing_coverage.simulated;
	state->differing_coverage = coverage;
}

void kernel_state_examine_launch(struct explainer *explainer, struct kernel_state *state,
				 uint64_t launch)
{
	struct kernel_pass pass = {explainer, state->coverage, &state->in_agreeing,
				   .analyses_left = 1};

	visit_launch(&pass, launch);
	state->has_examined_ahead = explainer_can_continue(explainer);
	state->examined_ahead = launch;
}

void kernel_state_examine_agreeing(struct explainer *explainer, struct kernel_state *state)
{
	struct kernel_pass pass = {explainer, state->coverage, &state->in_agreeing,
				   .analyses_left = 1};
	uint64_t examined = state->coverage->examined;

	assert(state->agreeing_done < state->agreeing_count);
	if (!state->has_examined_ahead ||
	    state->examined_ahead != state->agreeing[state->agreeing_done])
		visit_launch(&pass, state->agreeing[state->agreeing_done]);
	if (explainer_can_continue(explainer) || state->coverage->examined > examined)
		state->agreeing_done++;
}

/* A difference is always reported, even if there was no time to analyse it. */
static struct finding *unexamined_finding(const struct kernel_state *state, struct arena *arena)
{
	struct finding finding = {
		CAUSE_UNEXPLAINED,
		GRADE_POSSIBLE,
		.launch = (int64_t)state->worst,
		.kernel = state->sampled->name,
		.launches = state->coverage->differing,
		.is_unfinished = state->has_pending_differing,
		.difference = state->worst_difference,
		.sides = {state->sides[REFERENCE], state->sides[OTHER]},
	};

	return must(arena_copy(arena, &finding, sizeof finding));
}

/*
 * Only some launches are examined. If all of those that differ have one cause, it stands for the
 * kernel's other differing launches too. Otherwise a finding's count is a lower bound.
 */
static void count_launches(const struct kernel_state *state, const struct findings *findings)
{
	const struct coverage *coverage = state->coverage;
	uint64_t most = 0;

	for (size_t i = 0; i < findings->count; i++)
		if (!findings->items[i]->sides_agree && findings->items[i]->grade != GRADE_LATENT)
			most = MAX(most, findings->items[i]->launches);
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = findings->items[i];

		if (finding->sides_agree || finding->grade == GRADE_LATENT) {
			finding->may_have_more = coverage->examined < coverage->launches;
			continue;
		}
		if (most >= state->differing_visited && finding->launches == most)
			finding->launches = MAX(most, coverage->differing);
		else
			finding->may_have_more = state->differing_visited < coverage->differing;
		finding->may_have_more |= coverage->compared < coverage->launches;
	}
}

void kernel_state_report(struct explainer *explainer, const struct kernel_state *state)
{
	struct explanation *explanation = explainer->explanation;
	const struct findings *kinds[] = {&state->in_differing, &state->in_agreeing};
	struct findings own = {0};
	bool is_accounted_for = !state->coverage->differing;

	for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
		for (size_t i = 0; i < kinds[kind]->count; i++) {
			is_accounted_for |= kinds[kind]->items[i]->grade != GRADE_LATENT;
			findings_merge(&own, kinds[kind]->items[i], &explanation->arena);
		}
	if (!is_accounted_for)
		findings_append(&own, unexamined_finding(state, &explanation->arena),
				&explanation->arena);
	count_launches(state, &own);
	/*
	 * Kernels of different programs may share a name, so findings are not merged across
	 * kernels.
	 */
	for (size_t i = 0; i < own.count; i++)
		findings_append(&explanation->findings, own.items[i], &explanation->arena);
	explanation->is_out_of_time |=
		state->has_pending_differing ||
		(!state->coverage->examined && state->agreeing_done < state->agreeing_count);
}
