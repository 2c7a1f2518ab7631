#include "analysis/explain/observe/stand_in.h"

#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "lib/driver/driver.h"

static bool lacks_group_size(const struct execution *result)
{
	return result->status == CL_INVALID_WORK_GROUP_SIZE ||
	       result->status == CL_INVALID_WORK_ITEM_SIZE;
}

static bool lacks_feature(const struct execution *result)
{
	return result->was_built && result->kind == OUTCOME_UNSUPPORTED;
}

static struct execution execute_as_given(const struct launch_analysis *analysis,
					 const struct target *target)
{
	return analysis_execute(analysis, &(struct setup){target, &analysis->explainer->as_given},
				NULL, analysis->scratch);
}

static struct execution try_any_group_size(struct launch_analysis *analysis, struct execution first)
{
	struct prepared_launch *launch = analysis->launch;
	const struct target *target = analysis->sides[OTHER].setup.target;
	struct launch recorded = launch->command.launch;

	if (analysis->explainer->as_given.local[0] || kernel_may_use(analysis, USES_GROUPS))
		return first;
	memset(launch->command.launch.local, 0, sizeof recorded.local);
	launch->plans = NULL;

	struct execution result = execute_as_given(analysis, target);
	if (result.reason) {
		launch->command.launch = recorded;
		launch->plans = NULL;
		return first;
	}
	notes_add(
		&analysis->explainer->explanation->notes,
		"%s: %s lacks the work-group size %s, so it chose another; the kernel does not use "
		"its work-groups",
		launch->kernel->name, device_title(&target->device),
		ndrange_text(recorded.local, recorded.dimensions, analysis->scratch));
	return result;
}

static struct execution try_rgba_images(struct launch_analysis *analysis, struct execution first)
{
	struct prepared_launch *launch = analysis->launch;

	launch->rgba_target = analysis->sides[OTHER].setup.target;
	launch->plans = NULL;

	struct execution result = execute_as_given(analysis, launch->rgba_target);
	if (lacks_feature(&result)) {
		launch->rgba_target = NULL;
		launch->plans = NULL;
		return first;
	}
	notes_add(&analysis->explainer->explanation->notes,
		  "%s: %s lacks an image format, so it was given the same pixels as CL_RGBA",
		  launch->kernel->name, device_title(&launch->rgba_target->device));
	return result;
}

/* Oclgrind is slow, so it comes last. Returns NULL if no device can execute the launch. */
static const struct target *find_able_target(const struct launch_analysis *analysis,
					     struct execution *result)
{
	const struct explainer *explainer = analysis->explainer;

	for (size_t i = 0; i <= explainer->catalog.count; i++) {
		bool is_last = i == explainer->catalog.count;
		struct setup setup = {.target = is_last ? explainer->oclgrind_target
							: &explainer->catalog.targets[i]};

		if (!setup.target || setup.target == analysis->sides[OTHER].setup.target ||
		    is_oclgrind(analysis, &setup) != is_last)
			continue;
		*result = execute_as_given(analysis, setup.target);
		if (result->outputs)
			return setup.target;
	}
	return NULL;
}

static struct execution try_other_devices(struct launch_analysis *analysis, struct execution first)
{
	struct explainer *explainer = analysis->explainer;
	const char *lacking = device_title(&analysis->sides[OTHER].setup.target->device);
	struct execution result;
	const struct target *able = find_able_target(analysis, &result);

	if (!able)
		return first;
	notes_add(&explainer->explanation->notes, "%s: examined on %s, since %s cannot run it",
		  analysis->launch->kernel->name, device_title(&able->device), lacking);
	/* A match on the stand-in is no pass for the device that it replaces. */
	analysis->sides[REFERENCE].reason = analysis_printf(analysis, "%s", first.reason);
	analysis->check_side.setup.target = able;
	analysis->check_side.name = device_title(&able->device);
	analysis_set_other_side(analysis, (struct setup){able, &explainer->other});
	return result;
}

static struct execution try_recorded_crash(struct launch_analysis *analysis, struct execution first)
{
	struct explainer *explainer = analysis->explainer;
	struct side_result *reference = &analysis->sides[REFERENCE];
	const char *ending = reader_run(explainer->reader)->ending;
	struct execution result = analysis_execute(
		analysis, &(struct setup){reference->setup.target, &explainer->as_recorded}, NULL,
		analysis->scratch);

	if (!crashed_or_hung(&result)) {
		if (ending && first.outputs)
			reference->reason = analysis_printf(
				analysis,
				"the application was %s during this launch, which runs to its end "
				"on %s",
				ending, device_title(&analysis->sides[OTHER].setup.target->device));
		return first;
	}
	analysis_set_other_side(analysis, reference->setup);
	return result;
}

struct execution stand_in_where_needed(struct launch_analysis *analysis, struct execution first)
{
	struct execution result = first;

	if (lacks_feature(&result))
		result = try_rgba_images(analysis, result);
	if (lacks_group_size(&result))
		result = try_any_group_size(analysis, result);
	if (!analysis->sides[REFERENCE].setup.target &&
	    (lacks_group_size(&result) || lacks_feature(&result)))
		result = try_other_devices(analysis, result);
	if (analysis->launch->command.state == STATE_UNFINISHED && !crashed_or_hung(&result))
		result = try_recorded_crash(analysis, result);
	return result;
}
