/*
 * Makes one list of the findings of all parts and divergences. A fault that both runs have is
 * listed once. A divergence for which nothing accounts is "unexplained", unless it is slight.
 */
#include <inttypes.h>

#include "analysis/explain/decide/decide.h"
#include "analysis/explain/schedule/two_runs.h"

static bool are_same_text(const char *a, const char *b)
{
	return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_about_commands(const struct finding *finding)
{
	return cause_infos[finding->cause].needs == NEEDS_RUN;
}

/* Lines are matched by their text, since one run's source may have more lines before them. */
static bool are_same_finding(const struct finding *a, const struct finding *b)
{
	return a->cause == b->cause && are_same_text(a->kernel, b->kernel) &&
	       (!is_about_commands(a) || a->item == b->item) &&
	       (!a->location.line || !b->location.line ||
		are_same_text(a->location.text, b->location.text));
}

/* Only the first `known` findings are of other parts, and so may be duplicates. */
static void add_finding(struct explanation *explanation, size_t known, struct finding *finding,
			unsigned run)
{
	struct findings *all = &explanation->findings;

	finding->capture = reader_path(explanation->runs[run].reader);
	finding->run = run;
	for (size_t i = 0; i < known; i++) {
		struct finding *rival = all->items[i];

		if (!are_same_finding(rival, finding))
			continue;

		bool is_in_both = rival->is_in_both_runs || rival->run != run;
		if (finding->sides_agree != rival->sides_agree
			    ? rival->sides_agree && finding->grade != GRADE_LATENT
			    : finding->grade < rival->grade)
			all->items[i] = finding;
		all->items[i]->is_in_both_runs = is_in_both;
		return;
	}
	findings_append(all, finding, &explanation->arena);
}

static void add_coverage(struct explanation *explanation, const struct coverage *own)
{
	for (size_t i = 0; i < explanation->kernel_count; i++) {
		struct coverage *kernel = &explanation->kernels[i];

		if (strcmp(kernel->kernel, own->kernel) != 0)
			continue;
		kernel->examined = MIN(MAX(kernel->examined, own->examined), kernel->launches);
		kernel->simulated = MIN(MAX(kernel->simulated, own->simulated), kernel->launches);
	}
}

/* The parts are added in the order in which they ran. */
static void add_parts(struct explanation *explanation, const struct explained_part *part)
{
	if (!part)
		return;
	add_parts(explanation, part->next);

	const struct explanation *own = &part->explanation;
	size_t known = explanation->findings.count;
	for (size_t i = 0; i < own->findings.count; i++)
		if (!part->settings.seeks_only_faults ||
		    cause_infos[own->findings.items[i]->cause].blame == BLAME_PROGRAM)
			add_finding(explanation, known, own->findings.items[i], part->run);
	for (size_t i = 0; i < own->kernel_count; i++)
		add_coverage(explanation, &own->kernels[i]);
	for (size_t i = 0; i < own->fact_set_count; i++)
		*APPEND(&explanation->arena, explanation->fact_sets, explanation->fact_set_count) =
			own->fact_sets[i];
	explanation->is_out_of_time |= own->is_out_of_time;
	explanation->has_uncompared |= own->total.skipped > 0;

	struct explained_run *run = &explanation->runs[part->run];
	*APPEND(&explanation->arena, run->parts, run->part_count) = own;
}

/* A fault anywhere may be the cause, since a stray write or a failed call shows only later. */
static bool is_accounted_for(const struct findings *findings, const struct divergence *divergence)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = findings->items[i];

		if (finding->grade != GRADE_LATENT &&
		    (cause_is_fault(finding->cause) ||
		     are_same_text(finding->kernel, divergence->kernel) ||
		     are_same_text(finding->kernel,
				   divergence->compared.result.kernel
					   ? divergence->compared.result.kernel->name
					   : divergence->kernel)))
			return true;
	}
	return false;
}

static bool only_amplifies(const struct divergence *divergence)
{
	const struct swaps_fact *swaps = known_swaps(divergence->facts, PAIR_GIVEN, 0);

	return IS_YES(swaps) && swaps->needed->kind == HOST_CARRIED &&
	       divergence->compared.origin == ORIGIN_AMPLIFIED;
}

static struct finding *unexplained_finding(const struct divergence *divergence)
{
	struct finding finding = {
		CAUSE_UNEXPLAINED,
		GRADE_POSSIBLE,
		.launch = divergence->launch,
		.kernel = divergence->kernel,
		.launches = divergence->launches,
		.facts = divergence->facts,
		.has_crashed = divergence->crash,
		.is_unfinished = !divergence->facts,
		.difference = divergence->difference,
		.sides = {run_letter(RUN_A), run_letter(RUN_B)},
	};

	for (size_t i = 0; divergence->facts && i < divergence->facts->list.count; i++)
		if (divergence->facts->list.items[i]->question.kind != QUESTION_SIDES)
			fact_list_add(&finding.evidence, divergence->facts->list.items[i],
				      divergence->arena);
	return must(arena_copy(divergence->arena, &finding, sizeof finding));
}

static void report_rest(struct explanation *explanation, const struct divergence *divergence)
{
	const char *letter = run_letter(divergence->suspect);

	if (divergence->facts && only_amplifies(divergence) && explanation->findings.count) {
		notes_add(&explanation->notes,
			  "%s, launch %" PRId64
			  " of %s, enlarges a difference in its inputs; given "
			  "the same inputs, the runs agree there",
			  divergence->kernel, divergence->launch, letter);
	} else if (is_accounted_for(&explanation->findings, divergence) ||
		   (divergence_has_other_layout(divergence) && !divergence->reach)) {
		return;
	} else if (divergence_is_gross(divergence)) {
		add_finding(explanation, 0, unexplained_finding(divergence), divergence->suspect);
	} else if (divergence->is_reach_known && !divergence->reach) {
		notes_add(&explanation->notes,
			  "%s, launch %" PRId64 " of %s, differs, but no read by the host does",
			  divergence->kernel, divergence->launch, letter);
	} else if (!explanation->findings.count) {
		notes_add(&explanation->gaps,
			  "the cause of a slight difference in %s, launch %" PRId64 " of %s",
			  divergence->kernel, divergence->launch, letter);
		explanation->has_uncompared = true;
	}
}

static bool is_hosts(const struct finding *finding)
{
	return finding->cause == CAUSE_HOST_CHOICE || finding->cause == CAUSE_HOST_INPUT;
}

/*
 * Whether a fault says more than the host's finding. A wrong value or size is the cause of the
 * faults that follow from it; but other code only exposes the fault that is in it.
 */
static bool leads(const struct finding *fault, const struct divergence *divergence)
{
	const struct finding *host = divergence->finding;
	int64_t launch = divergence->read ? divergence->launch
					  : divergence->pairing.commands[fault->run].launch.number;

	if (!cause_is_fault(fault->cause) || is_hosts(fault) || fault->grade > GRADE_LIKELY ||
	    fault->is_in_both_runs)
		return false;
	if (is_about_commands(fault) || fault->launch < launch)
		return true;
	return fault->cause != CAUSE_NON_FINITE && fault->launch == launch &&
	       (host->grade != GRADE_PROVEN || host->item <= HOST_SOURCE);
}

static void move_finding(struct findings *findings, size_t from, size_t to)
{
	struct finding *finding = findings->items[from];

	memmove(&findings->items[to + 1], &findings->items[to],
		(from - to) * sizeof(struct finding *));
	findings->items[to] = finding;
}

/* Launch numbers of two captures do not order findings, so the host's first is placed anew. */
static void order_by_exposure(struct findings *findings, const struct divergence *divergence)
{
	const struct finding *host = divergence->finding;
	size_t at = 0;

	while (findings->items[at] != host)
		at++;
	if (host->grade == GRADE_PROVEN && divergence_is_gross(divergence)) {
		move_finding(findings, at, 0);
		at = 0;
	}
	for (size_t i = at + 1; i < findings->count; i++)
		if (leads(findings->items[i], divergence))
			move_finding(findings, i, at++);
}

static const struct divergence *first_of_host(const struct two_runs *runs)
{
	const struct findings *findings = &runs->explanation->findings;

	for (size_t i = 0; i < findings->count; i++)
		for (size_t j = 0; is_hosts(findings->items[i]) && j < runs->divergences.count; j++)
			if (runs->divergences.items[j]->finding == findings->items[i])
				return runs->divergences.items[j];
	return NULL;
}

/* A launch is not missing by choice if the other run's driver refused it. */
static bool follows_from_failure(const struct two_runs *runs, const struct divergence *divergence)
{
	if (divergence->finding->item != HOST_LONE_COMMAND)
		return false;

	const struct host_changes_fact *listed =
		known_host_changes(divergence->facts, PAIR_GIVEN, 0);
	const struct host_change *lone = listed->changes;
	while (lone->kind != HOST_LONE_COMMAND)
		lone++;
	for (const struct explained_part *part = runs->parts; part; part = part->next)
		for (size_t i = 0;
		     part->run != lone->writer_run && i < part->explanation.findings.count; i++)
			if (part->explanation.findings.items[i]->cause == CAUSE_FAILED_CALL)
				return true;
	return false;
}

void two_runs_merge(struct two_runs *runs)
{
	struct explanation *explanation = runs->explanation;
	const struct divergences *divergences = &runs->divergences;

	for (size_t i = 0; i < divergences->count; i++)
		if (divergences->items[i]->finding &&
		    !follows_from_failure(runs, divergences->items[i]))
			add_finding(explanation, explanation->findings.count,
				    divergences->items[i]->finding, divergences->items[i]->suspect);
	add_parts(explanation, runs->parts);
	for (size_t i = 0; i < divergences->count; i++)
		report_rest(explanation, divergences->items[i]);
	findings_sort(&explanation->findings);

	const struct divergence *first = first_of_host(runs);
	if (first)
		order_by_exposure(&explanation->findings, first);
}
