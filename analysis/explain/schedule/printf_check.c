/* Compares the other side's printed text with that of the recorded side, as `replay` does. */
#include "analysis/explain/schedule/printf_check.h"

#include "lib/compare/printf_text.h"

static const char *run_recorded(void *context, const char **text, struct arena *arena)
{
	const struct launch_analysis *analysis = context;
	struct setup setup = {analysis->sides[REFERENCE].setup.target,
			      &analysis->explainer->as_recorded};
	struct execution result = analysis_execute(analysis, &setup, NULL, arena);

	*text = printed_text(result.stdout_text, arena);
	return result.reason;
}

const char *printf_check(const struct launch_analysis *analysis, const struct execution *other)
{
	struct explainer *explainer = analysis->explainer;
	const struct target *recorded = analysis->sides[REFERENCE].setup.target;
	struct judgement judgement = {0};
	struct error err;

	if (recorded == analysis->sides[OTHER].setup.target &&
	    !side_changes_launches(&explainer->as_given))
		return NULL;

	const struct printf_usage *usage = printf_usage_of(
		&explainer->printf_cache, explainer->reader, analysis->launch->kernel, &err);
	if (!usage)
		return runner_fail(explainer->runner, &err);
	if (!usage->program_may_print && !side_adds_printf(&explainer->as_given))
		return NULL;
	compare_printed_text(explainer->settings.compare_options,
			     &(struct text_comparison){
				     usage, printed_text(other->stdout_text, analysis->scratch),
				     &analysis->launch->command.launch,
				     .has_recording_device = recorded != NULL,
				     .run_recorded = run_recorded, .context = (void *)analysis},
			     &judgement, analysis->scratch);
	return judgement.verdict == VERDICT_DIVERGED ? "it prints other text, which 'replay' shows"
						     : judgement.reason;
}
