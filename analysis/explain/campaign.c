/*
 * First as many launches as a part of the time allows are compared, evenly over the kernels. Then a
 * few of each kernel go through the experiments: those that differ before those that do not. What
 * time is left goes to whatever was cut short.
 */
#include "analysis/explain/campaign.h"

#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/patch_review.h"
#include "analysis/explain/sweep.h"

/* As parts of the time budget. Each kernel's first launch is slow, since it has to be built. */
#define FIRST_LAUNCHES_END 0.5
#define COMPARING_TAKES 0.15
#define FIRST_INQUIRIES_END 0.8
#define UNWRITTEN_MEMORY_ENDS 0.92

/* Beyond so many launches, the sweep's builds pay for themselves. */
#define MOST_SAMPLED 1024

/* A kernel that does not differ gets at most this many even shares of the time that is left. */
#define MOST_SHARES 3

struct campaign {
	struct study *study;
	struct roster roster;
	struct dossier *dossiers;
};

/* One step for each of some kernels, several at once. */
struct tour {
	struct campaign *campaign;
	void (*visit)(struct tour *tour, struct dossier *dossier);
	struct dossier **stops;
	size_t count, begun, width;
	struct arena arena;
};

static void add_stop(struct tour *tour, struct dossier *dossier)
{
	*APPEND(&tour->arena, tour->stops, tour->count) = dossier;
}

static void visit_stop(void *context, size_t index)
{
	struct tour *tour = context;

	tour->begun = index;
	tour->visit(tour, tour->stops[index]);
	tour->campaign->study->done++;
}

/* `are_kept` says whether it is only about launches that dossiers have picked. */
static void make_tour(struct tour *tour, bool are_kept)
{
	struct study *study = tour->campaign->study;
	struct explanation *explanation = study->explanation;
	size_t notes = explanation->notes.count, gaps = explanation->gaps.count;

	tour->width = supply_allows_several(&study->supply, are_kept) ? lab_width(study->lab) : 1;
	study->done = 0;
	study->total = tour->count;
	lab_share(study->lab, tour->count, tour->width, visit_stop, tour);
	/* Which kernel was done first is chance. */
	notes_sort(&explanation->notes, notes);
	notes_sort(&explanation->gaps, gaps);
	arena_free(&tour->arena);
}

static void compare(struct campaign *campaign, struct dossier *dossier, uint64_t launch)
{
	study_report(campaign->study, dossier->entry->name, "comparing");
	if (dossier_compare(campaign->study, dossier, launch))
		roster_tick_off(&campaign->roster, launch);
}

static void visit_first_launch(struct tour *tour, struct dossier *dossier)
{
	compare(tour->campaign, dossier, dossier->entry->launches[0]);
}

static void compare_first_launches(struct campaign *campaign)
{
	struct study *study = campaign->study;
	struct tour tour = {campaign, .visit = visit_first_launch};

	for (size_t i = 0; i < campaign->roster.count; i++) {
		SCOPED_ARENA(arena);
		struct dossier *dossier = &campaign->dossiers[i];
		struct command command;
		struct error ignored;

		if (dossier->coverage->compared || dossier->coverage->skipped ||
		    !study_read_launch(study, dossier->entry->launches[0], &command, &arena))
			continue;
		/* So that the lab knows how many of them it can take at once. */
		lab_make_room(study->lab, &command, &ignored);
		add_stop(&tour, dossier);
	}
	make_tour(&tour, false);
}

static void compare_in_turn(struct campaign *campaign)
{
	struct study *study = campaign->study;
	const struct roster_turn *turn;

	study->total = study->survey.selected;
	while (study_can_go_on(study) && campaign->roster.met_count < MOST_SAMPLED &&
	       (turn = roster_next(&campaign->roster))) {
		study->done = campaign->roster.met_count;
		compare(campaign, &campaign->dossiers[turn->entry->index], turn->launch);
	}
}

static void visit_suspects(struct tour *tour, struct dossier *dossier)
{
	dossier_examine_suspects(tour->campaign->study, dossier);
}

static void visit_sample(struct tour *tour, struct dossier *dossier)
{
	struct study *study = tour->campaign->study;
	uint64_t left = lab_time_left(study->lab), now = clock_ns();
	uint64_t share = left / (tour->count - tour->begun) * tour->width * MOST_SHARES;

	lab_set_deadline(study->lab, now + MIN(share, left));
	dossier_examine_sample(study, dossier);
	lab_set_deadline(study->lab, now + left);
}

/* One more launch of each kernel; or only of those that have had no inquiry yet. */
static void examine_samples(struct campaign *campaign, bool only_unexamined)
{
	struct tour tour = {campaign, .visit = visit_sample};

	for (size_t i = 0; i < campaign->roster.count; i++) {
		struct dossier *dossier = &campaign->dossiers[i];

		if (dossier->samples_done < dossier->sample_count &&
		    !(only_unexamined && dossier->coverage->examined))
			add_stop(&tour, dossier);
	}
	make_tour(&tour, true);
}

static void examine_kernels(struct campaign *campaign)
{
	struct tour tour = {campaign, .visit = visit_suspects};
	size_t count = campaign->roster.count;

	/* Rounding can wait until the gross differences have had their time. */
	for (size_t i = 0; i < 2 * count; i++) {
		struct dossier *dossier = &campaign->dossiers[i % count];

		if (dossier->has_open_suspects &&
		    difference_is_slight(dossier->worst_difference) == (i >= count))
			add_stop(&tour, dossier);
	}
	make_tour(&tour, true);
	examine_samples(campaign, true);
}

/* The sweep gets half of the time at each turn, so that what it finds can still be examined. */
static void use_the_rest(struct campaign *campaign)
{
	struct study *study = campaign->study;
	struct sweep sweep = {0};

	compare_first_launches(campaign);
	examine_kernels(campaign);
	sweep.is_over = campaign->roster.met_count == study->survey.selected;
	for (size_t round = 0; study_can_go_on(study) && (round < MOST_SAMPLES || !sweep.is_over);
	     round++) {
		lab_set_deadline(study->lab, clock_ns() + lab_time_left(study->lab) / 2);
		sweep_on(&sweep, study, &campaign->roster, campaign->dossiers);
		study_allow(study, 1);
		examine_kernels(campaign);
		examine_samples(campaign, false);
	}
	sweep_close(&sweep);
}

static void review_new_patches(struct campaign *campaign)
{
	for (size_t i = 0; i < campaign->roster.count; i++) {
		review_patches(campaign->study, &campaign->dossiers[i].in_suspects);
		review_patches(campaign->study, &campaign->dossiers[i].in_samples);
	}
}

static void conduct(struct campaign *campaign)
{
	struct study *study = campaign->study;

	try_command_order(study);
	study_allow(study, FIRST_LAUNCHES_END);
	compare_first_launches(campaign);
	study_allow_more(study, COMPARING_TAKES);
	compare_in_turn(campaign);
	study_allow(study, FIRST_INQUIRIES_END);
	examine_kernels(campaign);
	study_allow(study, UNWRITTEN_MEMORY_ENDS);
	try_unwritten_memory(study);
	study_allow(study, 1);
	review_new_patches(campaign);
	use_the_rest(campaign);
	review_new_patches(campaign);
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

int campaign_conduct(struct study *study, struct error *err)
{
	struct campaign campaign = {.study = study};
	int result = roster_take(&campaign.roster, study->reader, study->settings.selection, err);

	if (result == 0) {
		open_dossiers(&campaign);
		conduct(&campaign);
	}
	roster_free(&campaign.roster);
	return result;
}
