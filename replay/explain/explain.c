/*
 * First as many launches as the time allows are compared, evenly over the kernels. Then a few of
 * each kernel go through the experiments: those that differ before those that do not.
 */
#include "replay/explain/explain.h"

#include "replay/explain/dossier.h"
#include "replay/explain/experiments/experiments.h"
#include "replay/explain/remedy.h"
#include "replay/explain/simulation.h"

/* As parts of the time budget. Each kernel's first launch is slow, since it has to be built. */
#define FIRST_LAUNCHES_END 0.5
#define COMPARING_TAKES 0.15
#define FIRST_INQUIRIES_END 0.8
#define UNWRITTEN_MEMORY_ENDS 0.92

/* The inquiries into the differences of one kernel. */
#define MOST_SUSPECTS 3
/* A kernel that does not differ gets at most this many even shares of the time that is left. */
#define MOST_SHARES 3

struct campaign {
	struct study *study;
	struct roster roster;
	struct dossier *dossiers;
};

static uint64_t launches_met(const struct coverage *coverage)
{
	return coverage->compared + coverage->skipped + coverage->unreached;
}

/* Returns whether any kernel had a launch left. */
static bool compare_round(struct campaign *campaign)
{
	struct study *study = campaign->study;
	bool any = false;

	for (size_t i = 0; i < campaign->roster.count; i++) {
		SCOPED_ARENA(arena);
		struct dossier *dossier = &campaign->dossiers[i];
		const struct roster_entry *entry = dossier->entry;
		struct command command;

		if (launches_met(dossier->coverage) == entry->count)
			continue;
		study_report(study, entry->name, "comparing");
		if (!lab_time_left(study->lab) || lab_damage(study->lab) ||
		    !study_read_launch(study,
				       entry->launches[roster_turn(entry->count, &dossier->turn)],
				       &command, &arena))
			return false;
		dossier_compare(study, dossier, &command);
		study->done++;
		any = true;
	}
	return any;
}

static void file_findings(struct inquiry *inquiry, struct coverage *coverage)
{
	struct explanation *explanation = inquiry->study->explanation;

	for (size_t i = 0; i < inquiry->findings.count; i++)
		findings_add(&explanation->findings, inquiry->findings.items[i],
			     &explanation->arena);
	if (lab_time_left(inquiry->lab) || inquiry->findings.count)
		coverage->examined++;
	coverage->simulated += inquiry->simulation && !inquiry->simulation->obstacle;
}

/* A launch that the other side cannot run is still searched for faults. False if the time is up. */
static bool prepare(struct inquiry *inquiry)
{
	struct lab_result result = inquiry_compare(inquiry, inquiry->keep);

	if (result.failure && !has_broken_down(&result)) {
		struct party *other = &inquiry->parties[OTHER];

		*other = inquiry->home;
		if (!(other->outputs = inquiry_outputs(inquiry, &other->setup, NULL)))
			return false;
	}
	return lab_time_left(inquiry->lab);
}

/* Tries the cure, if there is one, before any experiment. Returns the cure to try next time. */
static const struct cure *examine(struct study *study, struct dossier *dossier, uint64_t number,
				  const struct cure *cure, unsigned *inquiries)
{
	SCOPED_ARENA(arena);
	struct command command;
	struct inquiry inquiry;

	if (!study_read_launch(study, number, &command, &arena))
		return NULL;
	if (!inquiry_open(&inquiry, study, &command) && prepare(&inquiry)) {

		if (cure && inquiry.difference && remedy_try_cure(&inquiry, cure).nearness != FAR) {
			cure->finding->remedy.launches++;
			cure->finding->launches++;
		} else if (*inquiries) {
			--*inquiries;
			inquiry_experiment(&inquiry);
			file_findings(&inquiry, dossier->coverage);
			cure = inquiry.cure ? inquiry.cure : cure;
		}
	}
	inquiry_close(&inquiry);
	return cure;
}

/* A difference that is known stays a finding, also when no time is left to look into it. */
static void report_unexamined(struct study *study, const struct dossier *dossier)
{
	struct explanation *explanation = study->explanation;
	struct finding finding = {
		CAUSE_UNEXPLAINED,
		(int64_t)dossier->earliest,
		dossier->entry->name,
		"The launch differs, but its cause was not found.",
		.remedy.text = "Give more time with --budget, or select this launch alone.",
		.launches = dossier->coverage->differing,
	};

	for (size_t i = 0; i < explanation->findings.count; i++) {
		const struct finding *known = explanation->findings.items[i];

		if (known->kernel && !known->is_latent &&
		    strcmp(known->kernel, finding.kernel) == 0)
			return;
	}
	if (lab_time_left(study->lab))
		finding.remedy.text = NULL;
	sentences_add(&finding.evidence,
		      lab_time_left(study->lab) ? "It differed in one run, and not in later ones"
						: "The time ran out",
		      &explanation->arena);
	findings_add(&explanation->findings,
		     must(arena_copy(&explanation->arena, &finding, sizeof finding)),
		     &explanation->arena);
}

static bool can_go_on(const struct study *study)
{
	return lab_time_left(study->lab) && !lab_damage(study->lab);
}

/* Launches that the first one's remedy mends have its cause. Others get an inquiry of their own. */
static void examine_suspects(struct study *study, struct dossier *dossier)
{
	unsigned inquiries = MOST_SUSPECTS;
	const struct cure *cure = examine(study, dossier, dossier->earliest, NULL, &inquiries);
	bool has_worse = is_far_worse(dossier->worst_gravity, dossier->earliest_gravity);

	if (has_worse && can_go_on(study))
		cure = examine(study, dossier, dossier->worst, cure, &inquiries);
	for (size_t i = 0; cure && i < dossier->other_count && can_go_on(study); i++)
		if (dossier->others[i] != dossier->earliest &&
		    !(has_worse && dossier->others[i] == dossier->worst))
			cure = examine(study, dossier, dossier->others[i], cure, &inquiries);
}

static void examine_samples(struct campaign *campaign, size_t round)
{
	struct study *study = campaign->study;
	size_t count = campaign->roster.count;
	uint64_t end = clock_ns() + lab_time_left(study->lab);

	for (size_t i = 0; i < count && can_go_on(study); i++) {
		struct dossier *dossier = &campaign->dossiers[i];
		uint64_t share = lab_time_left(study->lab) / (count - i) * MOST_SHARES;

		study->done = i;
		lab_set_deadline(study->lab, MIN(end, clock_ns() + share));
		if (round < dossier->sample_count && (round || !dossier->coverage->examined))
			examine(study, dossier, dossier->samples[round], NULL, &(unsigned){1});
		lab_set_deadline(study->lab, end);
	}
}

static void examine_kernels(struct campaign *campaign)
{
	struct study *study = campaign->study;

	study_allow(study, FIRST_INQUIRIES_END);
	study->total = campaign->roster.count;
	/* Rounding can wait until the gross differences have had their time. */
	for (size_t i = 0; i < 2 * study->total && can_go_on(study); i++) {
		struct dossier *dossier = &campaign->dossiers[study->done = i % study->total];

		if (dossier->coverage->differing &&
		    is_slight(dossier->worst_gravity) == (i >= study->total))
			examine_suspects(study, dossier);
	}
	examine_samples(campaign, 0);
	for (size_t i = 0; i < campaign->roster.count; i++)
		if (campaign->dossiers[i].coverage->differing)
			report_unexamined(study, &campaign->dossiers[i]);
}

static void conduct(struct campaign *campaign)
{
	struct study *study = campaign->study;

	try_command_order(study);
	study->total = study->survey.selected;
	study_allow(study, FIRST_LAUNCHES_END);
	compare_round(campaign);
	study_allow_more(study, COMPARING_TAKES);
	while (compare_round(campaign))
		continue;
	examine_kernels(campaign);
	study_allow(study, UNWRITTEN_MEMORY_ENDS);
	try_unwritten_memory(study);
	study->total = campaign->roster.count;
	for (size_t round = 1; round < MOST_SAMPLES; round++)
		examine_samples(campaign, round);
}

static void open_dossiers(struct campaign *campaign)
{
	struct explanation *explanation = campaign->study->explanation;
	size_t count = campaign->roster.count, i = 0;

	campaign->dossiers =
		must(arena_alloc(&campaign->roster.arena, count, sizeof(struct dossier)));
	explanation->kernels =
		must(arena_alloc(&explanation->arena, count, sizeof(struct coverage)));
	explanation->kernel_count = count;
	for (const struct roster_entry *at = campaign->roster.entries; at; at = at->hh.next, i++) {
		explanation->kernels[i] = (struct coverage){at->name, .launches = at->count};
		campaign->dossiers[i] = (struct dossier){at, .coverage = &explanation->kernels[i]};
	}
}

static void sum_up(struct explanation *explanation)
{
	struct coverage *total = &explanation->total;

	for (size_t i = 0; i < explanation->kernel_count; i++) {
		struct coverage *own = &explanation->kernels[i];

		own->unreached = own->launches - own->compared - own->skipped;
		total->launches += own->launches;
		total->compared += own->compared;
		total->differing += own->differing;
		total->examined += own->examined;
		total->simulated += own->simulated;
		total->skipped += own->skipped;
		total->unreached += own->unreached;
		explanation->is_out_of_time |= own->unreached || (own->compared && !own->examined);
	}
	findings_sort(&explanation->findings);
}

int explain(struct reader *reader, const struct explain_settings *settings,
	    struct explanation *explanation, struct error *err)
{
	*explanation = (struct explanation){.study = must(calloc(1, sizeof(struct study)))};

	struct campaign campaign = {.study = explanation->study};
	struct study *study = campaign.study;

	*study = (struct study){reader, *settings, .explanation = explanation};

	int result = study_open(study, err);
	if (result == 0)
		result = roster_take(&campaign.roster, reader, settings->selection, err);
	if (result == 0) {
		open_dossiers(&campaign);
		conduct(&campaign);
		sum_up(explanation);
		if (lab_damage(study->lab))
			result = fail(err, "%s", lab_damage(study->lab));
	}
	roster_free(&campaign.roster);
	return result;
}

void explanation_free(struct explanation *explanation)
{
	if (explanation->study)
		study_close(explanation->study);
	free(explanation->study);
	arena_free(&explanation->notes.arena);
	arena_free(&explanation->gaps.arena);
	arena_free(&explanation->arena);
}

bool explanation_is_complete(const struct explanation *explanation)
{
	return !explanation->is_out_of_time && !explanation->total.skipped &&
	       !run_incompleteness(reader_run(explanation->study->reader));
}
