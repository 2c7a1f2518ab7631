/* Only the first such launch is reported, since later ones mostly compute with its values. */
#include "analysis/explain/schedule/first_non_finite.h"

#include <inttypes.h>

/* How many launches are examined that may only store markers or pass values on. */
#define MAX_UNCERTAIN_EXAMINED 4

/* If a light capture's bytes cannot be restored, the scan counts the launch as not stored. */
static bool prepare_launch(void *context, const struct command *launch)
{
	struct explainer *explainer = context;
	struct error ignored;

	if (explainer->values.unreadable == 0)
		input_restorer_seek(&explainer->restorer, launch, explainer->runner, &ignored);
	return explainer_can_continue(explainer);
}

void scan_for_non_finite(struct explainer *explainer)
{
	struct scan_settings settings = {explainer->settings.compare_options,
					 UINT64_MAX,
					 UINT64_MAX,
					 UINT64_MAX,
					 prepare_launch,
					 explainer};
	struct explanation *explanation = explainer->explanation;
	struct error err;

	explainer_show_progress(explainer, NULL, "scanning for NaNs");
	if (non_finite_scan_run(&explainer->values, runner_types(explainer->runner), &settings,
				&explanation->arena, &err) < 0)
		runner_fail(explainer->runner, &err);
	else if (explainer->values.stopped_at >= 0)
		notes_add(&explanation->notes,
			  "The time did not suffice to look for NaNs from launch %" PRId64 " on",
			  explainer->values.stopped_at);
}

/* NULL if the launch is not selected. */
static struct kernel_state *state_of(const struct launch_sampler *sampler,
				     struct kernel_state *states, uint64_t launch)
{
	for (size_t i = 0; i < sampler->count; i++)
		for (size_t at = 0; at < states[i].sampled->count; at++)
			if (states[i].sampled->launches[at] == launch)
				return &states[i];
	return NULL;
}

/* Rounding may differ in the same launch, but accounts for no NaN. */
static bool accounts_for_values(const struct findings *findings, uint64_t launch)
{
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = findings->items[i];

		if (finding->launch == (int64_t)launch && finding->grade <= GRADE_LIKELY &&
		    (cause_is_fault(finding->cause) || finding->cause == CAUSE_BUILD_FLAG))
			return true;
	}
	return false;
}

void examine_first_non_finite(struct explainer *explainer, const struct launch_sampler *sampler,
			      struct kernel_state *states)
{
	unsigned uncertain = 0;

	for (size_t i = 0; i < explainer->values.source_count; i++) {
		const struct non_finite_source *source = &explainer->values.sources[i];
		struct kernel_state *state = state_of(sampler, states, source->argument.launch);

		if (!state || !source->reaches_host ||
		    (!source->is_certain && uncertain++ >= MAX_UNCERTAIN_EXAMINED))
			continue;
		explainer->suspected_source = source;
		kernel_state_examine_launch(explainer, state, source->argument.launch);
		if (accounts_for_values(&state->in_agreeing, source->argument.launch))
			return;
	}
	explainer->suspected_source = NULL;
}
