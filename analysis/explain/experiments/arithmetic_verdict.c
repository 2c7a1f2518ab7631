#include <inttypes.h>

#include "analysis/explain/experiments/arithmetic.h"
#include "analysis/explain/simulation.h"
#include "analysis/explain/source.h"
#include "lib/program/meanings.h"

#define MOST_OBSTACLES 20

static void describe_habits(struct inquiry *inquiry, struct finding *finding,
			    const struct lever *lever)
{
	for (size_t i = 0; i < PARTIES && lever->describe; i++) {
		const struct party *party = &inquiry->parties[i];
		struct habits habits = probe_habits(inquiry, &party->setup, NULL);

		if (habits.are_known)
			testify(inquiry, finding, "With these flags, %s %s", party->name,
				lever->describe(&habits));
	}
}

static const char *site_text(struct inquiry *inquiry, const struct site *site)
{
	return phrase(inquiry, "%s at line %" PRIu64 "%s%s", site->name, site->place.line,
		      site->place.file ? " of " : "", site->place.file ? site->place.file : "");
}

static void name_flag(struct inquiry *inquiry, struct finding *finding, const char *text)
{
	struct flag flag = {text, text, NULL};

	sentences_add(&finding->flags, text, inquiry->keep);
	testify(inquiry, finding, "%s %s", text, flag_meaning(&flag)->text);
}

static void describe_measures(struct arithmetic *work, struct finding *finding,
			      const struct lever *lever)
{
	struct inquiry *inquiry = work->inquiry;
	struct sentences sites = {0};

	for (size_t i = 0; i < work->measures.count; i++) {
		const struct measure *measure = &work->measures.items[i];
		const struct site *site = measure->edit.site;

		if (!work->chosen[i] || measure->lever != lever)
			continue;
		if (measure->added_flag || measure->dropped_flag)
			name_flag(inquiry, finding,
				  measure->added_flag ? measure->added_flag
						      : measure->dropped_flag);
		if (measure->preamble)
			testify(inquiry, finding,
				"It takes switching contraction off to remove it");
		if (site && sites.count < MOST_OBSTACLES)
			sentences_add(&sites, site_text(inquiry, site), &inquiry->scratch);
		if (site && !finding->place.line)
			finding->place = site->place;
	}
	if (sites.count)
		testify(inquiry, finding, "It takes a change to %s to remove it",
			sentences_join(&sites, &inquiry->scratch));
}

/* Without a trace, the line is the first that a remedy applied piecemeal must reach. */
static struct place bisect(struct arithmetic *work, const struct options *options)
{
	struct inquiry *inquiry = work->inquiry;
	struct measures edits = options->ways[1];
	struct options all = {inquiry, .lever = options->lever};

	if (!edits.count || !edits.items->edit.site)
		return (struct place){0};
	for (size_t i = 0; i < edits.count; i++)
		offer_measure(&all, 0, edits.items[i]);
	for (size_t i = 0; i < work->measures.count; i++)
		if (work->chosen[i] && work->measures.items[i].lever != options->lever)
			offer_measure(&all, 0, work->measures.items[i]);

	/* The sides agree without the first `low` edits, and not without the first `high`. */
	size_t low = 0, high = edits.count;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;
		struct cure cure = measures_cure(
			inquiry,
			(struct measures){all.ways->items + middle, all.ways->count - middle},
			NULL);
		struct trial trial = remedy_try_cure(inquiry, &cure);

		if (trial.failure)
			return (struct place){0};
		*(trial.nearness >= work->best.nearness ? &low : &high) = middle;
	}
	return edits.items[low].edit.site->place;
}

/* An operation that differs may be one whose result is never used. The remedy shows which are. */
static const struct operation *mended_origin(const struct arithmetic *work,
					     const struct lever *lever)
{
	const struct trace *trace = analysis_trace(work->analysis);

	for (size_t o = 0; o < trace->origin_count; o++)
		for (size_t i = 0; i < work->measures.count; i++) {
			const struct measure *measure = &work->measures.items[i];
			const struct operation *origin = trace->origins[o];

			if (work->chosen[i] && measure->lever == lever && lever->fits(origin) &&
			    (!measure->edit.site ||
			     measure->edit.site->place.line == origin->place.line))
				return origin;
		}
	return NULL;
}

static struct finding *conclude_for(struct arithmetic *work, const struct options *options)
{
	struct inquiry *inquiry = work->inquiry;
	const struct lever *lever = options->lever;
	struct finding *finding = conclude(inquiry, lever->cause, lever->verdict);
	const struct trace *trace = analysis_trace(work->analysis);
	const struct operation *origin = mended_origin(work, lever);

	/* A flag can bear on an operation of any kind. */
	if (!origin && lever == &relaxed_lever)
		origin = trace->first;
	if (origin && !trace->is_presumed)
		analysis_cite(work->analysis, finding, origin);
	describe_measures(work, finding, lever);
	describe_habits(inquiry, finding, lever);
	if (!finding->place.line)
		finding->place = bisect(work, options);
	if (!finding->place.line && origin)
		finding->place = origin->place;
	return finding;
}

static bool is_used(const struct arithmetic *work, const struct lever *lever)
{
	for (size_t i = 0; i < work->measures.count; i++)
		if (work->chosen[i] && work->measures.items[i].lever == lever)
			return true;
	return false;
}

/* Which rounding comes first in the kernel says more than which is the larger by a hair. */
static double weight_of(struct arithmetic *work, const struct lever *lever)
{
	if (!is_used(work, lever))
		return -1;
	if (!difference_is_large(work->inquiry->difference))
		return lever == work->traced;
	return arithmetic_share(work, lever) * (lever == work->traced ? 2 : 1);
}

void arithmetic_conclude(struct arithmetic *work)
{
	struct inquiry *inquiry = work->inquiry;
	struct finding *leading = NULL;
	double weights[LEVERS];

	for (size_t i = 0; i < LEVERS; i++)
		weights[i] = weight_of(work, work->options[i].lever);
	for (;;) {
		size_t next = 0;

		for (size_t i = 1; i < LEVERS; i++)
			if (weights[i] > weights[next])
				next = i;
		if (weights[next] < 0)
			return;
		weights[next] = -1;

		struct finding *finding = conclude_for(work, &work->options[next]);
		if (leading) {
			finding->remedy = leading->remedy;
			continue;
		}
		remedy_adopt(inquiry, leading = finding, &work->best,
			     measures_action(inquiry, work->measures, work->chosen));
	}
}

/* A switch that a compiler ignores rules nothing out. */
static void rule_out(struct inquiry *inquiry, const struct options *options)
{
	const struct lever *lever = options->lever;
	struct measures way = options->ways[0];
	struct habits habits[PARTIES];

	if (!way.count || !inquiry->parties[REFERENCE].setup.target)
		return;

	struct cure cure = measures_cure(inquiry, way, NULL);
	for (size_t i = 0; i < PARTIES && lever->has_worked; i++) {
		cure.variations[i].texts = (struct texts){0};
		habits[i] = probe_habits(inquiry, &cure.setups[i], &cure.variations[i]);
	}
	for (size_t i = 0; i < PARTIES && lever->has_worked && !way.items->edit.site; i++)
		if (!habits[i].are_known || !lever->has_worked(&habits[i], &habits[!i])) {
			exclude(inquiry,
				"%s is not ruled out: the switch for it does nothing on %s",
				lever->title, inquiry->parties[i].name);
			return;
		}
	exclude(inquiry, "%s is not the whole cause: the sides still differ without it",
		lever->title);
}

/* Reading or writing a pixel as a float may convert and filter, each with a latitude. */
static bool converts_pixels(const struct inquiry *inquiry)
{
	const struct command *command = &inquiry->specimen.command;

	for (size_t i = 0; i < command->argument_count; i++)
		if (command->arguments[i].kind == ARG_IMAGE)
			return source_mentions(inquiry, "_imagef") ||
			       source_mentions(inquiry, "_imageh");
	return false;
}

/* Returns how many there are that may be inexact by themselves. */
static size_t list_obstacles(struct arithmetic *work, struct sentences *obstacles,
			     const struct site **only)
{
	struct inquiry *inquiry = work->inquiry;
	bool is_absent = !inquiry->parties[REFERENCE].setup.target;
	size_t count, inexact = 0;
	const struct site *sites = analysis_sites(work->analysis, &count);

	if (converts_pixels(inquiry)) {
		sentences_add(obstacles, "the conversion and filtering of an image's pixels",
			      inquiry->keep);
		inexact++;
	}
	for (size_t i = 0; i < count; i++) {
		bool is_inexact = sites[i].kind != SITE_FUSABLE && sites[i].kind != SITE_MAD;

		if (is_inexact)
			*only = inexact++ ? NULL : &sites[i];
		if ((is_absent || (is_inexact && !treatment_applies(&sites[i], TREAT_WIDEN))) &&
		    obstacles->count < MOST_OBSTACLES)
			sentences_add(obstacles,
				      phrase(inquiry, "%s, in %s", site_text(inquiry, &sites[i]),
					     sites[i].type),
				      inquiry->keep);
	}
	return inexact;
}

static const char *guessed_verdict(const struct inquiry *inquiry)
{
	if (inquiry_has_expectation(inquiry))
		return "Rounding can explain the difference from the file.";
	if (!inquiry->parties[REFERENCE].setup.target)
		return "The difference is what rounding can cause, and no sign of a fault. Without "
		       "the recording device, the operation cannot be told.";
	return "The difference is what rounding can cause, and no sign of a fault; but no change "
	       "that was tried removes it.";
}

/* Zeros in the place of denormals, and nothing else, need no trace to tell. */
static bool blames_flushing(struct arithmetic *work)
{
	struct inquiry *inquiry = work->inquiry;
	const struct comparison *comparison = &inquiry->difference->comparison;

	if (!comparison->flushed || comparison->flushed != comparison->differing_values)
		return false;

	struct finding *finding = conclude(inquiry, CAUSE_DENORMALS, denormals_lever.verdict);
	analysis_cite(work->analysis, finding, arithmetic_origin(work, &denormals_lever));
	if (!finding->place.line)
		finding->place = simulate_access(inquiry, inquiry->difference->subject.access,
						 REPORT_BAD_WRITE, 0, UINT64_MAX);
	testify(inquiry, finding,
		"Every value that differs is a denormal on one side and zero on the other");
	describe_habits(inquiry, finding, &denormals_lever);
	finding->remedy.text = "No flag that was tried makes the sides agree. Compare with --abs "
			       "1.2e-38, or scale the values up.";
	return true;
}

void arithmetic_conclude_without_remedy(struct arithmetic *work)
{
	if (blames_flushing(work))
		return;

	struct inquiry *inquiry = work->inquiry;
	const struct operation *first = analysis_trace(work->analysis)->first;
	const struct rounding *rounding = analysis_rounding(work->analysis);
	bool is_large = difference_is_large(inquiry->difference);
	struct sentences obstacles = {0};
	const struct site *only = NULL;
	size_t inexact = list_obstacles(work, &obstacles, &only);

	for (size_t i = 0; i < LEVERS; i++)
		rule_out(inquiry, &work->options[i]);
	if (rounding->verdict == ROUNDING_NONE ||
	    (inquiry->difference->unmeasured && !work->traced) ||
	    (is_large && rounding->verdict == ROUNDING_CANNOT) ||
	    (is_large && rounding->verdict == ROUNDING_UNKNOWN && !work->traced) ||
	    (rounding->verdict == ROUNDING_CANNOT && inquiry_has_expectation(inquiry)))
		return;

	bool only_fusable = !inexact && obstacles.count && !inquiry_has_expectation(inquiry);
	struct finding *finding =
		work->traced
			? conclude(inquiry, work->traced->cause, work->traced->verdict)
			: conclude(inquiry, only_fusable ? CAUSE_CONTRACTION : CAUSE_MATH_ACCURACY,
				   guessed_verdict(inquiry));
	finding->is_guess = inquiry_has_expectation(inquiry) ? rounding->verdict != ROUNDING_CAN
							     : !work->traced;
	if (only)
		finding->place = only->place;
	analysis_cite(work->analysis, finding, first);
	testify(inquiry, finding, "%s", rounding->text);
	testify_exclusions(inquiry, finding);
	finding->remedy.obstacles = obstacles;
	finding->remedy.text =
		obstacles.count
			? "No flag or patch that was tried makes the sides agree. Compare with "
			  "a tolerance, or write these operations out yourself."
			: "No flag or patch that was tried makes the sides agree. Compare with "
			  "a tolerance.";
}
