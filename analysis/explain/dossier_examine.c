/* Puts the launches that a dossier has picked through the experiments. */
#include "analysis/explain/dossier.h"
#include "analysis/explain/experiments/experiments.h"
#include "analysis/explain/remedy.h"
#include "analysis/explain/simulation.h"

/* The inquiries into the differences of one kernel. */
#define MOST_SUSPECTS 3

/* A series of inquiries into one kernel. */
struct sitting {
	struct study *study;
	struct coverage *coverage;
	struct findings *findings;
	unsigned inquiries_left;
	/* For launches that were seen to differ: how, if that is known. */
	const struct difference *seen;
	/* What mended an earlier launch, or NULL. */
	const struct cure *cure;
};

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

static void inquire(struct sitting *sitting, struct inquiry *inquiry)
{
	sitting->inquiries_left--;
	/* A launch that differed before and does not now has shown that it varies. */
	if (!inquiry->difference && inquiry->parties[OTHER].outputs)
		inquiry->noise = sitting->seen;
	inquiry_experiment(inquiry);

	bool is_cut_short = !lab_time_left(inquiry->lab);
	for (size_t i = 0; i < inquiry->findings.count; i++) {
		inquiry->findings.items[i]->is_unfinished = is_cut_short;
		findings_append(sitting->findings, inquiry->findings.items[i], inquiry->keep);
	}
	if (!is_cut_short || inquiry->findings.count) {
		sitting->coverage->examined++;
		sitting->coverage->simulated +=
			inquiry->simulation && !inquiry->simulation->obstacle;
	}
	if (inquiry->cure)
		sitting->cure = inquiry->cure;
}

/* A launch that an earlier one's remedy mends has that one's cause, and needs no inquiry. */
static void examine(struct sitting *sitting, uint64_t number)
{
	SCOPED_ARENA(arena);
	const struct cure *cure = sitting->cure;
	struct command command;
	struct inquiry inquiry;

	if (!study_can_go_on(sitting->study) ||
	    !study_read_launch(sitting->study, number, &command, &arena))
		return;
	if (!inquiry_open(&inquiry, sitting->study, &command) && prepare(&inquiry)) {
		if (cure && inquiry.difference && remedy_try_cure(&inquiry, cure).nearness != FAR) {
			cure->finding->remedy.launches++;
			cure->finding->launches++;
		} else if (sitting->inquiries_left && study_can_go_on(sitting->study)) {
			inquire(sitting, &inquiry);
		}
	}
	inquiry_close(&inquiry);
}

void dossier_examine_suspects(struct study *study, struct dossier *dossier)
{
	struct findings findings = {0};
	struct coverage tally = {0};
	struct sitting sitting = {study, &tally, &findings, MOST_SUSPECTS,
				  .seen = dossier->worst_difference};
	bool has_worse = is_far_worse(dossier->worst_gravity, dossier->earliest_gravity);

	examine(&sitting, dossier->earliest);
	if (has_worse)
		examine(&sitting, dossier->worst);
	dossier->has_open_suspects = !study_can_go_on(study);
	for (size_t i = 0; sitting.cure && i < dossier->other_count; i++)
		if (dossier->others[i] != dossier->earliest &&
		    !(has_worse && dossier->others[i] == dossier->worst))
			examine(&sitting, dossier->others[i]);
	/* A second try that gets no further than the first must not undo it. */
	if (dossier->has_open_suspects && dossier->in_suspects.count &&
	    (!findings.count || findings.items[0]->is_unfinished))
		return;
	dossier->in_suspects = findings;
	dossier->coverage->examined += tally.examined - dossier->suspects_tally.examined;
	dossier->coverage->simulated += tally.simulated - dossier->suspects_tally.simulated;
	dossier->suspects_tally = tally;
}

void dossier_examine_sample(struct study *study, struct dossier *dossier)
{
	struct sitting sitting = {study, dossier->coverage, &dossier->in_samples,
				  .inquiries_left = 1};
	uint64_t examined = dossier->coverage->examined;

	examine(&sitting, dossier->samples[dossier->samples_done]);
	dossier->samples_done += study_can_go_on(study) || dossier->coverage->examined > examined;
}

/* A difference that is known stays a finding, also when no time was left to look into it. */
static struct finding *report_unexamined(const struct dossier *dossier, struct arena *arena)
{
	struct finding finding = {
		CAUSE_UNEXPLAINED,
		(int64_t)dossier->worst,
		dossier->entry->name,
		dossier->has_open_suspects
			? "The launch differs, and no time was left to find out why."
			: "The launch differs, but its cause was not found.",
		.is_unfinished = dossier->has_open_suspects,
		.difference = dossier->worst_difference,
		.sides = {dossier->sides[REFERENCE], dossier->sides[OTHER]},
		.launches = dossier->coverage->differing,
	};

	if (dossier->has_open_suspects)
		finding.remedy.text = "Give more time with --budget, or select this launch alone.";
	sentences_add(&finding.evidence,
		      dossier->has_open_suspects ? "The time ran out"
						 : "It differed in one run, and not in later ones",
		      arena);
	return must(arena_copy(arena, &finding, sizeof finding));
}

void dossier_hand_over(struct study *study, const struct dossier *dossier)
{
	struct explanation *explanation = study->explanation;
	const struct findings *kinds[] = {&dossier->in_suspects, &dossier->in_samples};
	struct findings own = {0};
	bool is_accounted_for = !dossier->coverage->differing;

	for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
		for (size_t i = 0; i < kinds[kind]->count; i++) {
			is_accounted_for |= !kinds[kind]->items[i]->is_latent;
			findings_add(&own, kinds[kind]->items[i], &explanation->arena);
		}
	if (!is_accounted_for)
		findings_append(&own, report_unexamined(dossier, &explanation->arena),
				&explanation->arena);
	/* Kernels of different programs may share a name, so these are not joined with others. */
	for (size_t i = 0; i < own.count; i++)
		findings_append(&explanation->findings, own.items[i], &explanation->arena);
	explanation->is_out_of_time |=
		dossier->has_open_suspects ||
		(!dossier->coverage->examined && dossier->samples_done < dossier->sample_count);
}
