/*
 * First as many launches as a part of the time allows are compared, evenly over the kernels. Then a
 * few of each kernel go through the experiments: those that differ before those that do not. What
 * time is left goes to whatever was cut short.
 */
#include "replay/explain/explain.h"

#include "replay/explain/dossier.h"
#include "replay/explain/experiments/experiments.h"

/* As parts of the time budget. Each kernel's first launch is slow, since it has to be built. */
#define FIRST_LAUNCHES_END 0.5
#define COMPARING_TAKES 0.15
#define FIRST_INQUIRIES_END 0.8
#define UNWRITTEN_MEMORY_ENDS 0.92

/* A kernel that does not differ gets at most this many even shares of the time that is left. */
#define MOST_SHARES 3

struct campaign {
	struct study *study;
	struct roster roster;
	struct dossier *dossiers;
	uint64_t launches_met;
};

/* Goes on until so many launches have been met in all. */
static void compare_launches(struct campaign *campaign, uint64_t goal)
{
	struct study *study = campaign->study;
	const struct roster_turn *turn;

	study->total = study->survey.selected;
	for (; campaign->launches_met < goal && (turn = roster_current(&campaign->roster));
	     campaign->launches_met++) {
		study->done = campaign->launches_met;
		study_report(study, turn->entry->name, "comparing");
		if (!dossier_compare(study, &campaign->dossiers[turn->entry->index], turn->launch))
			return;
		roster_advance(&campaign->roster);
	}
}

/* One more launch of each kernel; or only of those that have had no inquiry yet. */
static void examine_samples(struct campaign *campaign, bool only_unexamined)
{
	struct study *study = campaign->study;
	size_t count = campaign->roster.count, waiting = 0;
	uint64_t end = clock_ns() + lab_time_left(study->lab);

	for (size_t i = 0; i < count; i++)
		waiting += !only_unexamined || !campaign->dossiers[i].coverage->examined;
	study->total = count;
	for (size_t i = 0; i < count && study_can_go_on(study); i++) {
		struct dossier *dossier = &campaign->dossiers[study->done = i];

		if (only_unexamined && dossier->coverage->examined)
			continue;

		uint64_t share = lab_time_left(study->lab) / MAX(waiting, 1) * MOST_SHARES;
		waiting--;
		lab_set_deadline(study->lab, MIN(end, clock_ns() + share));
		dossier_examine_sample(study, dossier);
		lab_set_deadline(study->lab, end);
	}
}

static void examine_kernels(struct campaign *campaign)
{
	struct study *study = campaign->study;

	study->total = campaign->roster.count;
	/* Rounding can wait until the gross differences have had their time. */
	for (size_t i = 0; i < 2 * study->total && study_can_go_on(study); i++) {
		struct dossier *dossier = &campaign->dossiers[study->done = i % study->total];

		if (dossier->has_open_suspects &&
		    difference_is_slight(dossier->worst_difference) == (i >= study->total))
			dossier_examine_suspects(study, dossier);
	}
	examine_samples(campaign, true);
}

/* Comparing gets half of the time at each turn, so that what it finds can still be examined. */
static void use_the_rest(struct campaign *campaign)
{
	struct study *study = campaign->study;

	examine_kernels(campaign);
	for (size_t round = 0;
	     study_can_go_on(study) && (round < MOST_SAMPLES || roster_current(&campaign->roster));
	     round++) {
		lab_set_deadline(study->lab, clock_ns() + lab_time_left(study->lab) / 2);
		compare_launches(campaign, UINT64_MAX);
		study_allow(study, 1);
		examine_kernels(campaign);
		examine_samples(campaign, false);
	}
}

static void conduct(struct campaign *campaign)
{
	struct study *study = campaign->study;

	try_command_order(study);
	study_allow(study, FIRST_LAUNCHES_END);
	compare_launches(campaign, campaign->roster.count);
	study_allow_more(study, COMPARING_TAKES);
	compare_launches(campaign, UINT64_MAX);
	study_allow(study, FIRST_INQUIRIES_END);
	examine_kernels(campaign);
	study_allow(study, UNWRITTEN_MEMORY_ENDS);
	try_unwritten_memory(study);
	study_allow(study, 1);
	use_the_rest(campaign);
	lab_tell_caveats(study->lab, &study->as_given, &study->explanation->notes);
	for (size_t i = 0; i < campaign->roster.count; i++)
		dossier_hand_over(study, &campaign->dossiers[i]);
}

static void open_dossiers(struct campaign *campaign)
{
	struct explanation *explanation = campaign->study->explanation;
	size_t count = campaign->roster.count, i = 0;

	campaign->dossiers = must(arena_alloc(&explanation->arena, count, sizeof(struct dossier)));
	explanation->kernels =
		must(arena_alloc(&explanation->arena, count, sizeof(struct coverage)));
	explanation->kernel_count = count;
	for (const struct roster_entry *at = map_first(&campaign->roster.entries); at;
	     at = map_next(at), i++) {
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
		explanation->is_out_of_time |= own->unreached > 0;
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
