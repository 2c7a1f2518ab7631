/* Compares a binary that the application loaded with a fresh build of the source. */
#include "analysis/explain/observe/observe.h"
#include "lib/program/build_source.h"

/* Finds the flags that the application gave with the binary, if they are not those that made it. */
static void compare_flags(const struct launch_analysis *analysis, const struct build *loaded,
			  struct fresh_build_fact *fact)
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
	fact->dropped_flags = gone.count ? must(flags_join(&gone, arena)) : NULL;
	fact->added_flags = added.count ? must(flags_join(&added, arena)) : NULL;
}

/* A result that varies would differ from any build's. */
static bool repeats_recording(const struct launch_analysis *analysis, const struct setup *setup)
{
	SCOPED_ARENA(arena);

	return analysis_same(analysis, analysis->sides[REFERENCE].outputs,
			     analysis_execute(analysis, setup, NULL, &arena).outputs);
}

void observe_fresh_build(const struct launch_analysis *analysis, struct fresh_build_fact *fact)
{
	struct explainer *explainer = analysis->explainer;
	const struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &explainer->as_recorded};
	const struct recipe *binary = runner_recipe(analysis->runner, analysis->launch, &setup);

	if (!binary || binary->form != FORM_BINARY || !repeats_recording(analysis, &setup))
		return;
	if (!analysis->texts.count) {
		fact->fact.reason = "give its present source with --source";
		return;
	}
	fact->is_users_source = explainer->without_flag_changes.edit_count;
	setup.side =
		fact->is_users_source ? &explainer->without_flag_changes : &explainer->recorded;
	compare_flags(analysis, binary->recorded, fact);

	struct variation fresh = {fact->dropped_flags, fact->added_flags,
				  .range = &analysis->launch->command.launch};
	struct execution result = analysis_execute(analysis, &setup, &fresh, analysis->scratch);
	if (result.reason) {
		fact->fact.reason = analysis_printf(analysis, "%s", result.reason);
		return;
	}
	fact->fact.effect = analysis_difference(analysis, reference->outputs, result.outputs);
	fact->fact.answer = yes_or_no(fact->fact.effect);
}
