/* Pulls the levers, singly and then together, and keeps the fewest that make the sides agree. */
#include "analysis/explain/experiments/arithmetic.h"
#include "analysis/explain/experiments/experiments.h"

/* Each costs a build on both sides. */
#define MOST_TRIALS_TO_SHRINK 14

/* Flags come first, since they widen every other freedom. The last is a last resort. */
static const struct lever *const levers[LEVERS] = {
	&relaxed_lever,	       &denormals_lever, &contraction_lever,
	&approximations_lever, &accuracy_lever,	 &optimiser_lever,
};

#define LAST_RESORT (LEVERS - 1)

static bool is_better(const struct trial *trial, const struct trial *best)
{
	return trial->nearness > best->nearness;
}

static struct trial attempt(struct inquiry *inquiry, struct measures measures, const bool *chosen)
{
	struct cure cure = measures_cure(inquiry, measures, chosen);

	return remedy_try_cure(inquiry, &cure);
}

static void consider(struct arithmetic *work, struct measures measures)
{
	if (!measures.count || work->best.nearness >= AGREED)
		return;

	struct trial trial = attempt(work->inquiry, measures, NULL);
	if (trial.failure)
		admit_gap(work->inquiry, "a remedy", trial.failure);
	if (is_better(&trial, &work->best)) {
		work->best = trial;
		work->measures = measures;
	}
}

static void try_singly(struct arithmetic *work, size_t lever)
{
	const struct options *options = &work->options[lever];

	for (size_t way = 0; way < MOST_OPTIONS; way++)
		consider(work, options->ways[way]);
}

static void try_together(struct arithmetic *work)
{
	struct options all = {.inquiry = work->inquiry};
	size_t parties = 0;

	for (size_t i = 0; i < LEVERS; i++) {
		struct measures way = work->options[i].ways[work->options[i].surest];

		all.lever = levers[i];
		parties += way.count > 0;
		for (size_t j = 0; j < way.count; j++)
			offer_measure(&all, 0, way.items[j]);
	}
	if (parties > 1)
		consider(work, all.ways[0]);
}

static bool still_works(void *context, const bool *chosen)
{
	struct arithmetic *work = context;

	if (work->trials++ >= MOST_TRIALS_TO_SHRINK)
		return false;

	struct trial trial = attempt(work->inquiry, work->measures, chosen);
	if (trial.nearness < work->best.nearness)
		return false;
	work->best = trial;
	return true;
}

/* Whole levers go first, so that no cause is named for want of trials. */
static void shrink(struct arithmetic *work)
{
	size_t count = work->measures.count;
	bool *chosen = work->chosen =
		must(arena_alloc(&work->inquiry->scratch, count, sizeof(bool)));

	memset(chosen, true, count);
	for (size_t i = 0; i < LEVERS; i++) {
		bool *rest = arithmetic_without(work, levers[i]);

		if (rest && still_works(work, rest))
			memcpy(chosen, rest, count);
	}
	subset_minimise(chosen, count, still_works, work);
}

bool *arithmetic_without(const struct arithmetic *work, const struct lever *lever)
{
	size_t count = work->measures.count, dropped = 0, kept = 0;
	bool *rest = must(arena_copy(&work->inquiry->scratch, work->chosen, count));

	for (size_t i = 0; i < count; i++) {
		dropped += rest[i] && work->measures.items[i].lever == lever;
		kept += rest[i] &= work->measures.items[i].lever != lever;
	}
	return dropped && kept ? rest : NULL;
}

double arithmetic_share(const struct arithmetic *work, const struct lever *lever)
{
	const bool *rest = arithmetic_without(work, lever);

	return rest ? attempt(work->inquiry, work->measures, rest).residue : 1;
}

const struct operation *arithmetic_origin(const struct arithmetic *work, const struct lever *lever)
{
	const struct trace *trace = analysis_trace(work->analysis);

	for (size_t i = 0; i < trace->origin_count; i++)
		if (lever->fits(trace->origins[i]))
			return trace->origins[i];
	return NULL;
}

static void search(struct arithmetic *work)
{
	size_t implicated = 0;

	for (size_t i = 0; i < LEVERS; i++) {
		work->options[i] = (struct options){work->inquiry, .lever = levers[i]};
		if (i != LAST_RESORT)
			levers[i]->offer(&work->options[i]);
		implicated += arithmetic_origin(work, levers[i]) != NULL;
	}

	/* Where the trace has seen several kinds of operation differ, no one lever can do. */
	bool takes_several = implicated > 1 && !analysis_trace(work->analysis)->is_presumed;
	for (size_t i = 0; i < LEVERS; i++)
		if (levers[i] == &relaxed_lever ||
		    (!takes_several && arithmetic_origin(work, levers[i])))
			try_singly(work, i);
	if (implicated)
		try_together(work);
	for (size_t i = 0; i < LEVERS && work->best.nearness == FAR; i++)
		if (levers[i] != &relaxed_lever &&
		    (takes_several || !arithmetic_origin(work, levers[i])))
			try_singly(work, i);
	if (!implicated)
		try_together(work);
	if (work->best.nearness != FAR)
		return;
	levers[LAST_RESORT]->offer(&work->options[LAST_RESORT]);
	try_singly(work, LAST_RESORT);
	try_together(work);
}

void try_arithmetic(struct inquiry *inquiry)
{
	struct arithmetic work = {.inquiry = inquiry};

	if (!inquiry->difference || !inquiry->texts.count || inquiry->noise)
		return;
	work.analysis = inquiry_analysis(inquiry);

	const struct trace *trace = analysis_trace(work.analysis);
	for (size_t i = 0; trace->first && !trace->is_presumed && i < LEVERS; i++)
		if (levers[i]->fits(trace->first))
			work.traced = levers[i];
	search(&work);
	if (work.best.nearness == FAR) {
		arithmetic_conclude_without_remedy(&work);
		return;
	}
	shrink(&work);
	arithmetic_conclude(&work);
}
