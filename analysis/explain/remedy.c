#include "analysis/explain/remedy.h"

#include "analysis/explain/source.h"
#include "lib/base/clock.h"

#define LEAST_TIMINGS 2
#define MOST_TIMINGS 15
#define TIMING_PATIENCE_NS (300 * NS_PER_MS)

struct trial_runs {
	struct inquiry *inquiry;
	const struct cure *cure;
	struct lab_result results[PARTIES];
	struct arena *arena;
};

static void run_party(void *context, size_t index)
{
	struct trial_runs *runs = context;
	size_t party = index ? REFERENCE : OTHER;

	if (runs->cure->setups[party].target && !runs->results[OTHER].failure)
		runs->results[party] = inquiry_run(runs->inquiry, &runs->cure->setups[party],
						   &runs->cure->variations[party], runs->arena);
}

struct trial remedy_try_cure(struct inquiry *inquiry, const struct cure *cure)
{
	SCOPED_ARENA(arena);
	struct trial_runs runs = {inquiry, cure, .arena = &arena};
	struct trial trial = {FAR, .residue = 1, .cure = *cure};
	const struct byte_source *outputs[PARTIES];

	lab_run_together(inquiry->lab, PARTIES, run_party, &runs);
	for (size_t i = PARTIES; i--;) {
		const struct lab_result *result = &runs.results[i];

		outputs[i] = inquiry->parties[i].outputs;
		if (result->failure) {
			trial.failure = phrase(inquiry, "on %s, %s", inquiry->parties[i].name,
					       result->failure);
			return trial;
		}
		if (!result->outputs)
			continue;
		trial.has_effect[i] = !inquiry_same(inquiry, outputs[i], result->outputs);
		outputs[i] = result->outputs;
	}
	if (!outputs[REFERENCE] || !outputs[OTHER])
		return trial;

	struct judgement judgement =
		lab_judge(inquiry->lab, &inquiry->specimen, outputs[0], outputs[1], &arena);
	trial.nearness = inquiry_nearness(inquiry, outputs[0], outputs[1]);
	trial.residue = difference_size(judgement.differences);
	return trial;
}

struct trial remedy_try(struct inquiry *inquiry, const struct variation *variation)
{
	return remedy_try_cure(inquiry, &(struct cure){.setups = {inquiry->parties[REFERENCE].setup,
								  inquiry->parties[OTHER].setup},
						       .variations = {*variation, *variation}});
}

/* The least of several runs, since the first may generate code and any may be disturbed. */
static uint64_t best_time(struct inquiry *inquiry, const struct setup *setup,
			  const struct variation *given)
{
	struct variation variation = given ? *given : (struct variation){0};
	uint64_t best = UINT64_MAX, began = clock_ns();

	for (unsigned i = 0;
	     i < LEAST_TIMINGS || (i < MOST_TIMINGS && clock_ns() - began < TIMING_PATIENCE_NS);
	     i++) {
		SCOPED_ARENA(arena);
		struct lab_result result = inquiry_run(inquiry, setup, &variation, &arena);

		if (result.failure)
			return 0;
		/* The first runs may have waited for a build, and for the other lanes. */
		if (i < LEAST_TIMINGS)
			began = clock_ns();
		variation.is_timed = true;
		best = MIN(best, result.duration_ns);
	}
	return best;
}

void remedy_time(struct inquiry *inquiry, struct remedy *remedy, const struct setup *before,
		 const struct setup *after, const struct variation *variation)
{
	uint64_t before_ns = best_time(inquiry, before, NULL);
	uint64_t after_ns = before_ns ? best_time(inquiry, after, variation) : 0;

	if (!after_ns)
		return;
	remedy->timed_on = device_title(&after->target->device);
	remedy->before_ns = before_ns;
	remedy->after_ns = after_ns;
}

/* The side that pays for it; a simulator's time means little. */
static size_t party_to_time(const struct inquiry *inquiry, const struct trial *trial)
{
	const struct target *simulator = inquiry->study->simulator,
			    *reference = trial->cure.setups[REFERENCE].target,
			    *other = trial->cure.setups[OTHER].target;

	if (!reference || !other)
		return other ? OTHER : REFERENCE;
	if (simulator && (other->index == simulator->index || reference->index == simulator->index))
		return other->index == simulator->index ? REFERENCE : OTHER;
	return trial->has_effect[OTHER] ? OTHER : REFERENCE;
}

void remedy_adopt(struct inquiry *inquiry, struct finding *finding, const struct trial *trial,
		  const char *action)
{
	size_t party = party_to_time(inquiry, trial);
	const struct variation *variation = &trial->cure.variations[party];

	finding->remedy = (struct remedy){
		phrase(inquiry, "%s. The sides then %s.", action, nearness_text(trial->nearness)),
		true, source_patch(inquiry, variation->preamble, variation->texts), .launches = 1};
	remedy_time(inquiry, &finding->remedy, &inquiry->parties[party].setup,
		    &trial->cure.setups[party], variation);
	/* A geometry fits one launch only. */
	if (variation->range || inquiry->cure)
		return;
	inquiry->cure = must(arena_copy(inquiry->keep, &trial->cure, sizeof trial->cure));
	inquiry->cure->finding = finding;
}

const char *rebuilding_text(struct inquiry *inquiry, const char *with, const char *without)
{
	if (with && without)
		return phrase(inquiry, "build with %s in place of %s", with, without);
	return phrase(inquiry, "build %s %s", with ? "with" : "without", with ? with : without);
}

struct minimising {
	bool *chosen;
	size_t left;
	bool (*passes)(void *context, const bool *chosen);
	void *context;
};

/* Drops all of the members if it can, and else what it can of each half. */
static void drop_some(struct minimising *work, const size_t *members, size_t count)
{
	if (count < work->left) {
		for (size_t i = 0; i < count; i++)
			work->chosen[members[i]] = false;
		if (work->passes(work->context, work->chosen)) {
			work->left -= count;
			return;
		}
		for (size_t i = 0; i < count; i++)
			work->chosen[members[i]] = true;
	}
	if (count > 1) {
		drop_some(work, members + count / 2, count - count / 2);
		drop_some(work, members, count / 2);
	}
}

void subset_minimise(bool *chosen, size_t count, bool (*passes)(void *context, const bool *chosen),
		     void *context)
{
	SCOPED_ARENA(arena);
	size_t *members = must(arena_alloc(&arena, count, sizeof *members));
	struct minimising work = {chosen, 0, passes, context};

	for (size_t i = 0; i < count; i++)
		if (chosen[i])
			members[work.left++] = i;
	drop_some(&work, members, work.left);
}
