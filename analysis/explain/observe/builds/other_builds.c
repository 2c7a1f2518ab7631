/* Builds the kernel without the optimiser, without relaxing flags, and with other compilers. */
#include "analysis/explain/observe/builds/matching.h"
#include "analysis/explain/observe/kernel_use.h"
#include "analysis/explain/observe/ndrange.h"
#include "analysis/explain/observe/observe.h"
#include "analysis/explain/observe/oclgrind/oclgrind.h"
#include "analysis/explain/observe/relaxing_flags.h"
#include "lib/base/number.h"
#include "lib/driver/driver.h"

/* Besides Oclgrind. */
#define MAX_OPINIONS 3
/* With its optimiser and without its checks, Oclgrind is about so many times faster. */
#define UNCHECKED_SPEEDUP 8

/* A launch of which only a sample could be checked may still be short enough to compute. */
static const struct byte_source *opinion_of_oclgrind(const struct launch_analysis *analysis)
{
	struct oclgrind_run run = *analysis_oclgrind_run(analysis);

	if (!run.outputs || oclgrind_ran_all_groups(&run))
		return run.outputs;
	if (ndrange_groups(&run.whole) / UNCHECKED_SPEEDUP > ndrange_groups(&run.part))
		return NULL;
	run.part = run.whole;
	run.is_optimised = true;
	return oclgrind_repeat_unchecked(analysis, run, NULL, 0).outputs;
}

void observe_simulated_result(const struct launch_analysis *analysis,
			      struct simulated_result_fact *fact)
{
	const struct byte_source *reference = analysis->sides[REFERENCE].outputs;
	const struct oclgrind_run *run = analysis_oclgrind_run(analysis);

	if (reference && run->outputs && oclgrind_ran_all_groups(run))
		fact->fact.answer = yes_or_no(!results_match(analysis, reference, run->outputs));
}

/* The recorded build is executed as PAIR_UNOPTIMISED has it, so that it is built only once. */
static struct execution execute_unoptimised(const struct launch_analysis *analysis, size_t side,
					    struct variation variation, struct arena *arena)
{
	struct setup setup = setup_with_device(analysis, side);

	if (setup.side == &analysis->explainer->recorded)
		setup.side = &analysis->explainer->unoptimised;
	else
		variation.added_flags = OPT_DISABLE;
	return analysis_execute(analysis, &setup, &variation, arena);
}

/* An optimiser may run the work-items in another order, which only such a result does not show. */
static bool is_steady(const struct launch_analysis *analysis, size_t side,
		      const struct execution *first)
{
	SCOPED_ARENA(arena);
	const struct launch *range = &analysis->launch->command.launch;
	struct variation variation = {0};

	if (kernel_may_use(analysis, USES_ATOMICS)) {
		if (id_remap_strongest_order(analysis, range) != REMAP_ALL_REVERSED)
			return false;
		id_remap_apply(&variation, REMAP_ALL_REVERSED, range, range, NULL, &arena);
		variation.limit_ns = time_limit_after(first->duration_ns);
	}
	return results_match(analysis, first->outputs,
			     execute_unoptimised(analysis, side, variation, &arena).outputs);
}

void observe_unoptimised_build(const struct launch_analysis *analysis,
			       struct unoptimised_build_fact *fact)
{
	SCOPED_ARENA(arena);
	size_t side = fact->fact.question.variant;
	struct setup setup = setup_with_device(analysis, side);
	const struct byte_source *own = analysis->sides[side].outputs,
				 *opposite = analysis->sides[!side].outputs;

	if (!setup.target || !analysis->texts.count)
		return;
	/* The recorded result may have come about in another way than by the optimiser. */
	if (side == REFERENCE) {
		own = analysis_execute(analysis, &setup, NULL, &arena).outputs;
		if (!own)
			return;
	}

	struct execution result =
		execute_unoptimised(analysis, side, (struct variation){0}, &arena);
	fact->has_crashed = crashed_or_hung(&result);
	if (!result.outputs) {
		if (fact->has_crashed && !own)
			fact->fact.answer = ANSWER_NO;
		return;
	}
	fact->fact.answer = yes_or_no(!results_match(analysis, own, result.outputs));
	if (IS_NO(fact))
		return;
	fact->fact.effect = analysis_difference(analysis, own, result.outputs);
	fact->is_steady = is_steady(analysis, side, &result);
	fact->matches_opposite = results_match(analysis, opposite, result.outputs);
	fact->is_permuted =
		fact->matches_opposite &&
		analysis_agreement(analysis, opposite, result.outputs) == AGREEMENT_NONE;
}

void observe_strict_build(const struct launch_analysis *analysis, struct strict_build_fact *fact)
{
	SCOPED_ARENA(arena);
	size_t side = fact->fact.question.variant;
	struct setup setup = setup_with_device(analysis, side);
	struct variation strict = {
		.dropped_flags = relaxing_text(
			analysis, setup.target ? &setup : &analysis->check_side.setup)};

	if (!strict.dropped_flags) {
		fact->fact.answer = ANSWER_NO;
		return;
	}

	struct execution result = analysis_execute(analysis, &setup, &strict, &arena);
	if (result.outputs || crashed_or_hung(&result))
		fact->fact.answer = yes_or_no(
			result.outputs &&
			!analysis_same(analysis, analysis->sides[side].outputs, result.outputs));
}

struct poll {
	const struct launch_analysis *analysis;
	struct opinions_fact *fact;
	/* A file of --expect has no device. */
	const struct device *devices[SIDE_COUNT];
	const struct byte_source *outputs[SIDE_COUNT];
	/* The platforms that have been heard, with those of the sides. */
	struct string_set platforms;
};

static bool is_new_platform(struct poll *poll, const struct device *device)
{
	size_t known = poll->platforms.count;

	string_set_add(&poll->platforms, device->platform, poll->analysis->scratch);
	return poll->platforms.count > known;
}

static void add_opinion(struct poll *poll, const struct device *device,
			const struct byte_source *outputs)
{
	struct opinion opinion = {.name = device_title(device)};

	if (!outputs)
		return;
	for (size_t i = 0; i < SIDE_COUNT; i++)
		opinion.matches[i] = results_match(poll->analysis, poll->outputs[i], outputs);
	*APPEND(poll->analysis->result_arena, poll->fact->opinions, poll->fact->count) = opinion;
}

static void ask_other_implementations(struct poll *poll)
{
	const struct launch_analysis *analysis = poll->analysis;
	const struct explainer *explainer = analysis->explainer;
	const struct target *oclgrind = explainer->oclgrind_target;
	unsigned asked = 0;

	if (oclgrind && is_new_platform(poll, &oclgrind->device))
		add_opinion(poll, &oclgrind->device, opinion_of_oclgrind(analysis));
	for (size_t i = 0; i < explainer->catalog.count && asked < MAX_OPINIONS; i++) {
		SCOPED_ARENA(arena);
		struct setup setup = {&explainer->catalog.targets[i],
				      analysis->check_side.setup.side};

		if (!is_new_platform(poll, &setup.target->device))
			continue;

		struct variation variation = {.range = analysis_range(analysis, REFERENCE)};
		add_opinion(poll, &setup.target->device,
			    analysis_execute(analysis, &setup, &variation, &arena).outputs);
		asked++;
	}
}

void observe_opinions(const struct launch_analysis *analysis, struct opinions_fact *fact)
{
	struct poll poll = {
		analysis,
		fact,
		{analysis_has_expected_file(analysis) ? NULL : analysis->launch->recorded,
		 &analysis->sides[OTHER].setup.target->device},
		.outputs = {analysis->sides[REFERENCE].outputs, analysis->sides[OTHER].outputs}};

	fact->other_platform = poll.devices[OTHER]->platform;
	for (size_t i = 0; i < SIDE_COUNT; i++) {
		const char *log = analysis_build_log(analysis, i);

		if (!poll.devices[i])
			continue;
		string_set_add(&poll.platforms, poll.devices[i]->platform, analysis->scratch);
		fact->titles[i] = device_title(poll.devices[i]);
		fact->versions[i] = poll.devices[i]->driver_version;
		fact->is_cpu[i] = poll.devices[i]->type & CL_DEVICE_TYPE_CPU;
		fact->address_bits[i] = poll.devices[i]->address_bits;
		fact->logs[i] = log ? must(arena_strdup(analysis->result_arena, log)) : NULL;
	}
	fact->are_sides_permuted =
		analysis_agreement(analysis, poll.outputs[REFERENCE], poll.outputs[OTHER]) ==
			AGREEMENT_NONE &&
		results_match(analysis, poll.outputs[REFERENCE], poll.outputs[OTHER]);
	if (!poll.outputs[REFERENCE])
		poll.outputs[REFERENCE] =
			execute_unoptimised(analysis, OTHER, (struct variation){0},
					    analysis->scratch)
				.outputs;
	if (!fact->are_sides_permuted && analysis->texts.count)
		ask_other_implementations(&poll);
	fact->fact.answer = yes_or_no(fact->count);
}
