/*
 * Follows up Oclgrind's reports of races and divergent barriers. Many races are harmless, as when
 * all work-items raise one flag. So a race is proven if the order of the work-items changes the
 * result. Otherwise it counts only if stores are lost, which no order of whole work-items shows.
 */
#include "analysis/explain/decide/oclgrind_faults.h"

/* The widest SIMD unit whose work-items programs trust to run in step. */
#define MAX_LOCKSTEP_ITEMS 64

/* The reports under examination, and the fact that has them. */
struct race_case {
	struct decision *decision;
	enum oclgrind_scope scope;
	const struct fact *basis;
	const struct oclgrind_result *result;
};

static uint64_t reading_line(const struct oclgrind_report *race)
{
	return race->entities[0].location.line;
}

static uint64_t writing_line(const struct oclgrind_report *race)
{
	return race->entities[1].location.line;
}

static struct finding *conclude_race(const struct race_case *races, enum race_form form,
				     enum grade grade, const struct oclgrind_report *report)
{
	struct finding *finding = conclude(races->decision, CAUSE_DATA_RACE, grade, races->basis);

	finding->form = form;
	finding->item = (size_t)(report - races->result->reports);
	finding->location = report->entities->location;
	return finding;
}

static const struct oclgrind_report *find_race(const struct oclgrind_result *result,
					       enum oclgrind_report_kind kind,
					       enum oclgrind_space space)
{
	for (size_t i = 0; i < result->report_count; i++)
		if (result->reports[i].kind == kind && result->reports[i].space == space)
			return &result->reports[i];
	return NULL;
}

/* A read tells more than a second store. Where the same lines race between groups, that counts. */
static const struct oclgrind_report *leading_race(const struct oclgrind_result *result)
{
	const struct oclgrind_report *race =
		oclgrind_reported(result, REPORT_READ_WRITE_RACE, REPORT_READ_WRITE_RACE);

	if (!race)
		race = oclgrind_reported(result, REPORT_WRITE_WRITE_RACE, REPORT_WRITE_WRITE_RACE);
	for (size_t i = 0; race && i < result->report_count; i++) {
		const struct oclgrind_report *other = &result->reports[i];

		if (other->kind == race->kind && other->space == REPORTED_GLOBAL &&
		    !other->is_within_group && reading_line(other) == reading_line(race) &&
		    writing_line(other) == writing_line(race))
			return other;
	}
	return race;
}

/* Different values stored at once. In local memory that is harmless unless they are read too. */
static const struct oclgrind_report *lost_store(const struct oclgrind_result *result)
{
	const struct oclgrind_report *race =
		find_race(result, REPORT_WRITE_WRITE_RACE, REPORTED_GLOBAL);

	if (race || !find_race(result, REPORT_READ_WRITE_RACE, REPORTED_LOCAL))
		return race;
	return find_race(result, REPORT_WRITE_WRITE_RACE, REPORTED_LOCAL);
}

/* Whether work-items have also read the place in which they store different values. */
static bool is_update(const struct oclgrind_result *result, const struct oclgrind_report *stores)
{
	for (size_t i = 0; i < result->report_count; i++) {
		const struct oclgrind_report *read = &result->reports[i];

		if (read->kind == REPORT_READ_WRITE_RACE && read->space == stores->space &&
		    writing_line(read) == writing_line(stores) &&
		    reading_line(read) <= MAX(reading_line(stores), writing_line(stores)))
			return true;
	}
	return false;
}

/* Two lines that store in one place of local memory are phases of the kernel, not updates. */
static const struct oclgrind_report *lost_update(const struct oclgrind_result *result)
{
	for (size_t i = 0; i < result->report_count; i++) {
		const struct oclgrind_report *stores = &result->reports[i];

		if (stores->kind == REPORT_WRITE_WRITE_RACE &&
		    (stores->space == REPORTED_GLOBAL ||
		     reading_line(stores) == writing_line(stores)) &&
		    is_update(result, stores))
			return stores;
	}
	return NULL;
}

/* A patch that makes the sides agree proves what was only likely. */
static void propose(struct decision *decision, struct finding *finding, const struct fact *fact,
		    const struct sync_patch *patch)
{
	if (fact->answer != ANSWER_YES)
		return;
	cite(decision, finding, fact);
	finding->remedy = patch->remedy;
	if (finding->grade == GRADE_LIKELY && patch->remedy.agreement != AGREEMENT_NONE)
		finding->grade = GRADE_PROVEN;
}

static void conclude_unawaited_copy(const struct race_case *races,
				    const struct oclgrind_report *report)
{
	const struct first_copy_fact *copy = ask_first_copy(races->decision, 0);

	conclude_race(races, RACE_UNAWAITED_COPY, grade_by_symptom(races->decision, GRADE_LIKELY),
		      report)
		->location = copy->fact.location;
}

static void conclude_with_fence_patch(const struct race_case *races, enum race_form form,
				      enum grade grade, const struct fence_patch_fact *patch)
{
	struct finding *finding = conclude_race(races, form, grade, leading_race(races->result));

	/* A fence that should be a barrier is put at the read, as a missing barrier is. */
	if (form == RACE_WRONG_FENCE) {
		finding->location = patch->fact.location;
		finding->is_line_guessed = !patch->is_minimal;
	}
	propose(races->decision, finding, &patch->fact, &patch->patch);
}

/*
 * All races are across barriers that lack a fence. Libraries commonly trust a barrier with the
 * local fence to order global memory too. That idiom counts only if it may explain a symptom.
 */
static void follow_up_fences(const struct race_case *races, const struct full_fences_fact *fences)
{
	struct decision *decision = races->decision;
	const struct oclgrind_report *race = leading_race(races->result);
	bool is_global = !find_race(races->result, REPORT_READ_WRITE_RACE, REPORTED_LOCAL) &&
			 !find_race(races->result, REPORT_WRITE_WRITE_RACE, REPORTED_LOCAL);
	/* Overwriting what the group has finished reading works on every known device. */
	bool reads_new_values =
		race->kind == REPORT_READ_WRITE_RACE && writing_line(race) < reading_line(race);

	if (is_global && !fences->has_fenceless_barrier &&
	    (!reads_new_values || !has_gross_symptom(decision))) {
		if (reads_new_values)
			add_doubt(decision, &fences->fact);
		return;
	}

	const struct fence_patch_fact *patch = ask_fence_patch(decision, races->scope);
	bool is_idiom = is_global && !patch->had_no_fence;
	enum grade grade = grade_by_symptom(decision, is_idiom ? GRADE_POSSIBLE : GRADE_LIKELY);

	if (patch->patch.remedy.agreement != AGREEMENT_NONE &&
	    patch->patch.has_effect == ANSWER_YES)
		grade = GRADE_PROVEN;
	else if (patch->patch.has_effect == ANSWER_NO)
		grade = GRADE_LATENT;
	if (IS_YES(patch) && !(is_idiom && grade == GRADE_LATENT))
		conclude_with_fence_patch(races, RACE_WRONG_FENCE, grade, patch);
}

static enum race_form form_of(const struct race_case *races, const struct oclgrind_report *race)
{
	const struct oclgrind_report *update = lost_update(races->result);

	if (update && writing_line(update) == writing_line(race))
		return RACE_LOST_UPDATE;
	if (race->space == REPORTED_LOCAL && race->item_distance < MAX_LOCKSTEP_ITEMS &&
	    surely_uses(ask_kernel_use(races->decision, 0), USES_VOLATILE))
		return RACE_LOCKSTEP;
	return RACE_PLAIN;
}

static void conclude_plain_race(const struct race_case *races, enum grade grade,
				const struct oclgrind_report *race, const struct fact *order)
{
	struct decision *decision = races->decision;
	const struct repeatability_fact *repeats = ask_repeatability(decision, 0);
	const struct shared_arguments_fact *shared = ask_shared_arguments(decision, 0);
	const struct race_patch_fact *patch = ask_race_patch(decision, races->scope);

	/* The order that the devices happen to take gives the right result. */
	if (patch->patch.has_effect == ANSWER_NO && IS_NO(repeats))
		grade = GRADE_LATENT;

	struct finding *finding = conclude_race(races, form_of(races, race), grade, race);
	if (order)
		cite(decision, finding, order);
	if (race->space == REPORTED_GLOBAL)
		cite(decision, finding, &shared->fact);
	if (IS_YES(repeats) && grade != GRADE_LATENT)
		cite(decision, finding, &repeats->fact);
	propose(decision, finding, &patch->fact, &patch->patch);
}

/* Oclgrind reports in the order of execution, so this is the first barrier that is skipped. */
static void conclude_divergence(const struct race_case *races, const struct oclgrind_report *report)
{
	const struct race_patch_fact *patch = ask_race_patch(races->decision, races->scope);

	/* If the race's patch also ends the divergence, that was only a consequence of the race. */
	if (IS_YES(patch) && patch->change == CHANGE_ADDS_BARRIERS && leading_race(races->result)) {
		conclude_plain_race(races, GRADE_LIKELY, leading_race(races->result), NULL);
		return;
	}

	bool is_harmless = patch->patch.has_effect == ANSWER_NO;
	struct finding *finding = conclude_race(races, RACE_DIVERGENT_BARRIER,
						is_harmless ? GRADE_LATENT : GRADE_LIKELY, report);

	/* The barrier that the others had reached comes first, unless a loop leads back. */
	if (writing_line(report) && writing_line(report) < reading_line(report))
		finding->location = report->entities[1].location;
	propose(races->decision, finding, &patch->fact, &patch->patch);
}

static void conclude_proven_race(const struct race_case *races, const struct oclgrind_report *race,
				 const struct fact *order)
{
	struct decision *decision = races->decision;

	if (race->is_within_group && surely_uses(ask_kernel_use(decision, 0), USES_FENCES)) {
		const struct fence_patch_fact *patch =
			ask_fence_patch(decision, races->scope + FENCES_AS_BARRIERS);

		if (IS_YES(patch)) {
			conclude_with_fence_patch(races, RACE_FENCE_AS_BARRIER, GRADE_PROVEN,
						  patch);
			return;
		}
	}
	conclude_plain_race(races, GRADE_PROVEN, race, order);
}

/* Atomic sums of floats round by their order, with no race to blame. */
static bool convicts(struct decision *decision, const struct fact *order)
{
	return order->answer == ANSWER_YES && (difference_is_beyond_rounding(order->effect) ||
					       !may_use(ask_kernel_use(decision, 0), USES_ATOMICS));
}

static void follow_up_race(const struct race_case *races, const struct oclgrind_report *race)
{
	struct decision *decision = races->decision;
	const struct simulated_order_fact *simulated = ask_simulated_order(decision, races->scope);
	const struct oclgrind_report *update = lost_update(races->result);
	const struct oclgrind_report *lost = update ? update : lost_store(races->result);
	const struct fact *order = &simulated->fact;

	/* An atomic counter moves values with the order too, whatever a harmless race does. */
	if (!lost && simulated->reads_only_guard_stores &&
	    surely_uses(ask_kernel_use(decision, 0), USES_ATOMICS)) {
		add_doubt(decision, order);
		return;
	}
	/* Oclgrind runs one work-item at a time, and so loses none of their updates. */
	if (simulated->failure || races->scope == SCOPE_ORDER ||
	    (IS_NO(simulated) && lost && (update || lost->space == REPORTED_GLOBAL))) {
		const struct device_order_fact *on_device =
			ask_device_order(decision, ORDER_STRICT);

		if (IS_YES(on_device) || (IS_NO(on_device) && simulated->failure))
			order = &on_device->fact;
	}
	if (convicts(decision, order)) {
		conclude_proven_race(races, race, order);
	} else if (update) {
		bool varies = ask_repeatability(decision, 0)->fact.effect;

		conclude_plain_race(
			races, varies ? GRADE_LIKELY : grade_by_symptom(decision, GRADE_LIKELY),
			update, order);
	} else if (order->answer != ANSWER_NOT_MEASURED && !lost) {
		add_doubt(decision, &simulated->fact);
	} else if (order->answer != ANSWER_NOT_MEASURED) {
		conclude_plain_race(races, GRADE_LATENT, lost, order);
	} else if (simulated->failure) {
		conclude_plain_race(races, grade_by_symptom(decision, GRADE_POSSIBLE), race, order);
	}
}

void follow_up_races(struct decision *decision, const struct oclgrind_fact *oclgrind)
{
	struct race_case races = {decision, scope_of(oclgrind), &oclgrind->fact, &oclgrind->result};
	const struct oclgrind_report *divergence =
		oclgrind_reported(races.result, REPORT_DIVERGENCE, REPORT_DIVERGENCE);
	const struct oclgrind_report *copy =
		oclgrind_reported(races.result, REPORT_UNAWAITED_COPY, REPORT_UNAWAITED_COPY);

	if (divergence) {
		conclude_divergence(&races, divergence);
		return;
	}
	if (copy) {
		conclude_unawaited_copy(&races, copy);
		return;
	}
	/* Stores that stray also land on other work-items' elements: that is one fault. */
	if (!leading_race(races.result) ||
	    (decision_found(decision, CAUSE(OUT_OF_BOUNDS), GRADE_LIKELY) &&
	     oclgrind_reported(races.result, REPORT_BAD_WRITE, REPORT_BAD_WRITE)))
		return;

	const struct full_fences_fact *fences = NULL;
	if (may_use(ask_kernel_use(decision, 0), USES_BARRIERS))
		fences = ask_full_fences(decision, races.scope);
	if (fences && IS_YES(fences)) {
		follow_up_fences(&races, fences);
		return;
	}
	/* The races that no fence ends are the ones to name. */
	if (fences && leading_race(&fences->result)) {
		races.basis = &fences->fact;
		races.result = &fences->result;
	}
	follow_up_race(&races, leading_race(races.result));
}

void decide_data_race(struct decision *decision)
{
	const struct oclgrind_fact *oclgrind =
		ask_oclgrind_about(decision, REPORT_READ_WRITE_RACE, REPORT_UNAWAITED_COPY);
	const struct oclgrind_result *result = &oclgrind->result;

	if (result->has_finished && !result->checks_races &&
	    !oclgrind_reported(result, REPORT_DIVERGENCE, REPORT_UNAWAITED_COPY))
		oclgrind = ask_oclgrind(decision, SCOPE_CUT_BUFFERS);
	follow_up_races(decision, oclgrind);
}
