/* Compares a binary that the application loaded with a fresh build of the source. */
#include "analysis/explain/experiments/experiments.h"
#include "lib/program/build_source.h"

/* The flags that the application gave with the binary, if they are not those that made it. */
static const char *flags_asked_for(struct launch_analysis *analysis, const struct build *loaded,
				   const char **dropped)
{
	struct flags made = analysis_flags(analysis, &analysis->check_side.setup), asked = {0},
		     added = {0}, gone = {0};
	struct arena *arena = analysis->result_arena;

	must_succeed(flags_parse(&asked, loaded->requested, arena));
	for (size_t i = 0; i < asked.count; i++)
		if (!flags_contain(&made, &asked.items[i]))
			must_succeed(flags_append(&added, asked.items[i], arena));
	/* Many applications give no flags with a binary, and mean nothing by that. */
	for (size_t i = 0; i < made.count && added.count; i++)
		if (!flags_contain(&asked, &made.items[i]))
			must_succeed(flags_append(&gone, made.items[i], arena));
	*dropped = gone.count ? must(flags_join(&gone, arena)) : NULL;
	return added.count ? must(flags_join(&added, arena)) : NULL;
}

static void report_finding(struct launch_analysis *analysis, const struct difference *difference,
			   const struct variation *fresh, bool has_source_from_user)
{
	struct finding *finding = add_finding(
		analysis, CAUSE_STALE_BINARY,
		"The application loaded a binary that does not compute what a fresh build of "
		"the source does.");

	finding->difference = difference;
	finding->sides[REFERENCE] = "binary";
	finding->sides[OTHER] = "fresh build";
	add_evidence(
		analysis, finding, "On %s the binary gives the recorded result, and %s another",
		analysis->check_side.name,
		has_source_from_user ? "the source of --source" : "the source that it came from");
	if (fresh->added_flags)
		add_evidence(analysis, finding, "It was loaded with %s, but had been built %s %s",
			     fresh->added_flags, fresh->dropped_flags ? "with" : "without",
			     fresh->dropped_flags ? fresh->dropped_flags : "that");
	finding->remedy = (struct remedy){
		"Empty the application's cache of binaries, and key it by source, flags and driver "
		"version. The fresh build was run in the binary's place.",
		.verified = true};
}

void try_stale_binary(struct launch_analysis *analysis)
{
	struct explainer *explainer = analysis->explainer;
	const struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &explainer->as_recorded};
	const struct recipe *binary = runner_recipe(analysis->runner, &analysis->launch, &setup);

	if (!binary || binary->form != FORM_BINARY || reference->is_noisy || !reference->outputs)
		return;
	if (!analysis->texts.count) {
		notes_add(&explainer->explanation->gaps,
			  "whether a binary is stale: give its present source with --source");
		return;
	}

	struct variation fresh = {.range = &analysis->launch.command.launch};
	setup.side = explainer->without_flag_changes.edit_count ? &explainer->without_flag_changes
								: &explainer->recorded;
	fresh.added_flags = flags_asked_for(analysis, binary->recorded, &fresh.dropped_flags);

	struct execution result = analysis_execute(analysis, &setup, &fresh, &analysis->scratch);
	const struct difference *difference =
		analysis_difference(analysis, reference->outputs, result.outputs);
	if (result.reason)
		note_skipped(analysis, "a fresh build", result.reason);
	else if (difference)
		report_finding(analysis, difference, &fresh,
			       explainer->without_flag_changes.edit_count);
	else
		add_ruled_out(analysis, "A fresh build gives what the loaded binary does");
}
