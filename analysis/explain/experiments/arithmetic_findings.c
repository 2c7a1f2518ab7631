/* Turns the result of arithmetic.c's search into findings, with or without a fix. */
#include <inttypes.h>

#include "analysis/explain/experiments/arithmetic.h"
#include "analysis/explain/observe/oclgrind.h"
#include "analysis/explain/observe/source_search.h"
#include "lib/program/flag_meaning.h"

#define MAX_OBSTACLES 20

static void describe_behaviour(const struct launch_analysis *analysis, struct finding *finding,
			       const struct fp_control *control)
{
	for (size_t i = 0; i < SIDE_COUNT && control->describe; i++) {
		const struct side_result *side = &analysis->sides[i];
		struct fp_behaviour behaviour = probe_fp_behaviour(analysis, &side->setup, NULL);

		if (behaviour.is_known)
			add_evidence(analysis, finding, "With these flags, %s %s", side->name,
				     control->describe(&behaviour));
	}
}

static const char *site_text(const struct launch_analysis *analysis, const struct site *site)
{
	return analysis_printf(analysis, "%s at line %" PRIu64 "%s%s", site->name,
			       site->location.line, site->location.file ? " of " : "",
			       site->location.file ? site->location.file : "");
}

static void name_flag(const struct launch_analysis *analysis, struct finding *finding,
		      const char *text)
{
	struct flag flag = {text, text, NULL};

	string_set_add(&finding->flags, text, analysis->result_arena);
	add_evidence(analysis, finding, "%s %s", text, flag_meaning(&flag)->text);
}

static void describe_changes(struct arithmetic_search *work, struct finding *finding,
			     const struct fp_control *control)
{
	const struct launch_analysis *analysis = work->analysis;
	struct string_set sites = {0};

	for (size_t i = 0; i < work->changes.count; i++) {
		const struct fp_change *change = &work->changes.items[i];
		const struct site *site = change->edit.site;

		if (!work->chosen[i] || change->control != control)
			continue;
		if (change->added_flag || change->dropped_flag)
			name_flag(analysis, finding,
				  change->added_flag ? change->added_flag : change->dropped_flag);
		if (change->preamble)
			add_evidence(analysis, finding,
				     "It takes switching contraction off to remove it");
		if (site && sites.count < MAX_OBSTACLES)
			string_set_add(&sites, site_text(analysis, site), analysis->scratch);
		if (site && !finding->location.line)
			finding->location = site->location;
	}
	if (sites.count)
		add_evidence(analysis, finding, "It takes a change to %s to remove it",
			     string_set_join(&sites, analysis->scratch));
}

/* Without a trace, the line is the first that a remedy applied piecemeal must reach. */
static struct source_location bisect(struct arithmetic_search *work,
				     const struct fp_options *options)
{
	const struct launch_analysis *analysis = work->analysis;
	struct fp_changes edits = options->alternatives[1];
	struct fp_options all = {analysis, .control = options->control};

	if (!edits.count || !edits.items->edit.site)
		return (struct source_location){0};
	for (size_t i = 0; i < edits.count; i++)
		offer_change(&all, 0, edits.items[i]);
	for (size_t i = 0; i < work->changes.count; i++)
		if (work->chosen[i] && work->changes.items[i].control != options->control)
			offer_change(&all, 0, work->changes.items[i]);

	/* The sides agree without the first `low` edits, and not without the first `high`. */
	size_t low = 0, high = edits.count;
	while (high - low > 1) {
		size_t middle = (low + high) / 2;
		struct fix fix =
			fp_changes_fix(analysis,
				       (struct fp_changes){all.alternatives->items + middle,
							   all.alternatives->count - middle},
				       NULL);
		struct tested_fix tested = fix_try(analysis, &fix);

		if (tested.reason)
			return (struct source_location){0};
		*(tested.agreement >= work->best.agreement ? &low : &high) = middle;
	}
	return edits.items[low].edit.site->location;
}

/* An operation that differs may be one whose result is never used. The remedy shows which are. */
static const struct traced_operation *mended_origin(const struct arithmetic_search *work,
						    const struct fp_control *control)
{
	const struct trace *trace = instrumented_pair_trace(work->facts);

	for (size_t o = 0; o < trace->origin_count; o++)
		for (size_t i = 0; i < work->changes.count; i++) {
			const struct fp_change *change = &work->changes.items[i];
			const struct traced_operation *origin = trace->origins[o];

			if (work->chosen[i] && change->control == control &&
			    control->fits(origin) &&
			    (!change->edit.site ||
			     change->edit.site->location.line == origin->location.line))
				return origin;
		}
	return NULL;
}

static struct finding *report_control(struct arithmetic_search *work,
				      const struct fp_options *options)
{
	const struct launch_analysis *analysis = work->analysis;
	const struct fp_control *control = options->control;
	struct finding *finding = add_finding(analysis, control->cause, control->summary);
	const struct trace *trace = instrumented_pair_trace(work->facts);
	const struct traced_operation *origin = mended_origin(work, control);

	/* A flag can bear on an operation of any kind. */
	if (!origin && control == &relaxed_math_control)
		origin = trace->first;
	if (origin && !trace->is_uncertain)
		instrumented_pair_cite_operation(work->facts, finding, origin);
	describe_changes(work, finding, control);
	describe_behaviour(analysis, finding, control);
	if (!finding->location.line)
		finding->location = bisect(work, options);
	if (!finding->location.line && origin)
		finding->location = origin->location;
	return finding;
}

static bool is_used(const struct arithmetic_search *work, const struct fp_control *control)
{
	for (size_t i = 0; i < work->changes.count; i++)
		if (work->chosen[i] && work->changes.items[i].control == control)
			return true;
	return false;
}

/* Which rounding comes first in the kernel says more than which is the larger by a hair. */
static double weight_of(struct arithmetic_search *work, const struct fp_control *control)
{
	if (!is_used(work, control))
		return -1;
	if (!difference_is_beyond_rounding(work->analysis->difference))
		return control == work->traced;
	return arithmetic_share(work, control) * (control == work->traced ? 2 : 1);
}

void arithmetic_report(struct arithmetic_search *work)
{
	const struct launch_analysis *analysis = work->analysis;
	struct finding *leading = NULL;
	double weights[FP_CONTROL_COUNT];

	for (size_t i = 0; i < FP_CONTROL_COUNT; i++)
		weights[i] = weight_of(work, work->options[i].control);
	for (;;) {
		size_t next = 0;

		for (size_t i = 1; i < FP_CONTROL_COUNT; i++)
			if (weights[i] > weights[next])
				next = i;
		if (weights[next] < 0)
			return;
		weights[next] = -1;

		struct finding *finding = report_control(work, &work->options[next]);
		if (leading) {
			finding->remedy = leading->remedy;
			continue;
		}
		remedy_from_fix(analysis, leading = finding, &work->best,
				fp_changes_text(analysis, work->changes, work->chosen));
	}
}

/* A switch that a compiler ignores rules nothing out. */
static void rule_out(const struct launch_analysis *analysis, const struct fp_options *options)
{
	const struct fp_control *control = options->control;
	struct fp_changes alternative = options->alternatives[0];
	struct fp_behaviour behaviour[SIDE_COUNT];

	if (!alternative.count || !analysis->sides[REFERENCE].setup.target)
		return;

	struct fix fix = fp_changes_fix(analysis, alternative, NULL);
	for (size_t i = 0; i < SIDE_COUNT && control->has_worked; i++) {
		fix.variations[i].texts = (struct program_texts){0};
		behaviour[i] = probe_fp_behaviour(analysis, &fix.setups[i], &fix.variations[i]);
	}
	for (size_t i = 0; i < SIDE_COUNT && control->has_worked && !alternative.items->edit.site;
	     i++)
		if (!behaviour[i].is_known || !control->has_worked(&behaviour[i], &behaviour[!i])) {
			add_ruled_out(analysis,
				      "%s is not ruled out: the switch for it does nothing on %s",
				      control->title, analysis->sides[i].name);
			return;
		}
	add_ruled_out(analysis, "%s is not the whole cause: the sides still differ without it",
		      control->title);
}

/* Reading or writing a pixel as a float may convert and filter, each with a latitude. */
static bool converts_pixels(const struct launch_analysis *analysis)
{
	const struct command *command = &analysis->launch->command;

	for (size_t i = 0; i < command->argument_count; i++)
		if (command->arguments[i].kind == ARG_IMAGE)
			return source_mentions(analysis, "_imagef") ||
			       source_mentions(analysis, "_imageh");
	return false;
}

/* Returns how many there are that may be inexact by themselves. */
static size_t list_obstacles(struct arithmetic_search *work, struct string_set *obstacles,
			     const struct site **only)
{
	const struct launch_analysis *analysis = work->analysis;
	bool is_absent = !analysis->sides[REFERENCE].setup.target;
	size_t count, inexact = 0;
	const struct site *sites = instrumented_pair_sites(work->facts, &count);

	if (converts_pixels(analysis)) {
		string_set_add(obstacles, "the conversion and filtering of an image's pixels",
			       analysis->result_arena);
		inexact++;
	}
	for (size_t i = 0; i < count; i++) {
		bool is_inexact = sites[i].kind != SITE_FUSABLE && sites[i].kind != SITE_MAD;

		if (is_inexact)
			*only = inexact++ ? NULL : &sites[i];
		if ((is_absent || (is_inexact && !site_edit_applies(&sites[i], EDIT_WIDEN))) &&
		    obstacles->count < MAX_OBSTACLES)
			string_set_add(obstacles,
				       analysis_printf(analysis, "%s, in %s",
						       site_text(analysis, &sites[i]),
						       sites[i].type),
				       analysis->result_arena);
	}
	return inexact;
}

static const char *guessed_summary(const struct launch_analysis *analysis)
{
	if (analysis_has_expected_file(analysis))
		return "Rounding can explain the difference from the file.";
	if (!analysis->sides[REFERENCE].setup.target)
		return "The difference is what rounding can cause, and no sign of a fault. Without "
		       "the recording device, the operation cannot be told.";
	return "The difference is what rounding can cause, and no sign of a fault; but no change "
	       "that was tried removes it.";
}

/* Zeros in the place of denormals, and nothing else, need no trace to tell. */
static bool blames_flushing(struct arithmetic_search *work)
{
	const struct launch_analysis *analysis = work->analysis;
	const struct comparison *comparison = &analysis->difference->comparison;

	if (!comparison->flushed || comparison->flushed != comparison->differing_values)
		return false;

	struct finding *finding = add_finding(analysis, CAUSE_DENORMALS, denormals_control.summary);
	instrumented_pair_cite_operation(work->facts, finding,
					 arithmetic_origin(work, &denormals_control));
	if (!finding->location.line)
		finding->location =
			oclgrind_locate_access(analysis, analysis->difference->typed_arg.access,
					       REPORT_BAD_WRITE, 0, UINT64_MAX);
	add_evidence(analysis, finding,
		     "Every value that differs is a denormal on one side and zero on the other");
	describe_behaviour(analysis, finding, &denormals_control);
	finding->remedy.text = "No flag that was tried makes the sides agree. Compare with --abs "
			       "1.2e-38, or scale the values up.";
	return true;
}

void arithmetic_report_without_fix(struct arithmetic_search *work)
{
	if (blames_flushing(work))
		return;

	const struct launch_analysis *analysis = work->analysis;
	const struct traced_operation *first = instrumented_pair_trace(work->facts)->first;
	const struct rounding *rounding = instrumented_pair_rounding(work->facts);
	bool is_large = difference_is_beyond_rounding(analysis->difference);
	struct string_set obstacles = {0};
	const struct site *only = NULL;
	size_t inexact = list_obstacles(work, &obstacles, &only);

	for (size_t i = 0; i < FP_CONTROL_COUNT; i++)
		rule_out(analysis, &work->options[i]);
	if (rounding->answer == ROUNDING_NONE ||
	    (analysis->difference->unmeasured && !work->traced) ||
	    (is_large && rounding->answer == ROUNDING_CANNOT) ||
	    (is_large && rounding->answer == ROUNDING_UNKNOWN && !work->traced) ||
	    (rounding->answer == ROUNDING_CANNOT && analysis_has_expected_file(analysis)))
		return;

	bool only_fusable = !inexact && obstacles.count && !analysis_has_expected_file(analysis);
	struct finding *finding =
		work->traced ? add_finding(analysis, work->traced->cause, work->traced->summary)
			     : add_finding(analysis,
					   only_fusable ? CAUSE_CONTRACTION : CAUSE_MATH_ACCURACY,
					   guessed_summary(analysis));
	finding->is_guess = analysis_has_expected_file(analysis) ? rounding->answer != ROUNDING_CAN
								 : !work->traced;
	if (only)
		finding->location = only->location;
	instrumented_pair_cite_operation(work->facts, finding, first);
	add_evidence(analysis, finding, "%s", rounding->text);
	add_ruled_out_as_evidence(analysis, finding);
	finding->remedy.obstacles = obstacles;
	finding->remedy.text =
		obstacles.count
			? "No flag or patch that was tried makes the sides agree. Compare with "
			  "a tolerance, or write these operations out yourself."
			: "No flag or patch that was tried makes the sides agree. Compare with "
			  "a tolerance.";
}
