/* Drives a replayer, and passes each launch that is not yet compared to its kernel's state. */
#include "analysis/explain/schedule/bulk_compare.h"

static int open_replayer(struct bulk_compare *bulk, struct explainer *explainer, struct error *err)
{
	struct replay_settings settings = {
		&explainer->selectable, &explainer->as_given, explainer->settings.selection,
		explainer->settings.compare_options, .installed = &explainer->catalog};

	bulk->replayer = replayer_open(explainer->reader, &settings, err);
	return bulk->replayer ? 1 : -1;
}

/* Returns 1 if there may be more launches, 0 after the last, and -1 on failure. */
static int replay_next(struct bulk_compare *bulk, struct explainer *explainer,
		       const struct launch_sampler *sampler, struct kernel_state *states,
		       struct error *err)
{
	SCOPED_ARENA(arena);
	struct launch_result result;
	int more = replayer_next(bulk->replayer, &result, &arena, err);
	const struct sampled_kernel *sampled =
		more > 0 ? launch_sampler_pending(sampler, &result.command.launch) : NULL;

	if (!sampled)
		return more;
	explainer->done = (uint64_t)result.command.launch.number;
	explainer_show_progress(explainer, sampled->name, "comparing");
	kernel_state_add_replayed(explainer, &states[sampled->index], &result);
	return more;
}

void bulk_compare_continue(struct bulk_compare *bulk, struct explainer *explainer,
			   const struct launch_sampler *sampler, struct kernel_state *states)
{
	struct error err;

	explainer->total = explainer->survey.last_launch + 1;
	while (!bulk->is_over && explainer_can_continue(explainer)) {
		int more = bulk->replayer ? replay_next(bulk, explainer, sampler, states, &err)
					  : open_replayer(bulk, explainer, &err);

		if (more < 0)
			runner_fail(explainer->runner, &err);
		if (more <= 0)
			bulk_compare_close(bulk);
	}
}

void bulk_compare_close(struct bulk_compare *bulk)
{
	replayer_close(bulk->replayer);
	*bulk = (struct bulk_compare){.is_over = true};
}
