/* Settles what the two sides of each pair are. After that, nothing changes them. */
#include "analysis/explain/observe/observe.h"
#include "lib/compare/compare_options.h"
#include "lib/compare/expectation.h"

/* A result that varies may take a few executions to show it. */
#define MAX_REPRODUCTIONS 4

/* A file of --expect becomes the reference, like a recording whose device is absent. */
static void use_expected_file(struct launch_analysis *analysis)
{
	const struct command *command = &analysis->launch->command;
	struct typed_arg typed_arg = analysis->difference->typed_arg;
	struct byte_source *outputs =
		must(arena_copy(analysis->scratch, analysis->sides[OTHER].outputs,
				command->access_count * sizeof *outputs));
	struct byte_source *own = &outputs[typed_arg.access];
	uint8_t *bytes = must(arena_copy(analysis->scratch, own->data, own->content.size));
	const struct rule *rule;
	struct error err;

	if (rule_find(analysis->explainer->settings.compare_options, RULE_EXPECT,
		      runner_types(analysis->runner), command, (size_t)typed_arg.argument, &rule,
		      &err) < 0 ||
	    expectation_apply(rule->expectation, &typed_arg, bytes + typed_arg.offset, &err) < 0) {
		runner_fail(analysis->runner, &err);
		return;
	}
	*own = (struct byte_source){content_of(bytes, own->content.size, NULL, NULL),
				    .data = bytes};
	analysis->sides[REFERENCE].name = "the file";
	analysis->sides[REFERENCE].setup.target = NULL;
	analysis->sides[REFERENCE].outputs = outputs;
	analysis->sides[OTHER].name = device_title(&analysis->sides[OTHER].setup.target->device);
}

/* A device that steadily gives another result than the recorded one cannot stand for that. */
static void check_reference(struct launch_analysis *analysis)
{
	SCOPED_ARENA(arena);
	struct side_result *reference = &analysis->sides[REFERENCE];
	struct setup setup = {reference->setup.target, &analysis->explainer->as_recorded};

	if (!setup.target || !reference->outputs)
		return;

	struct execution first = analysis_execute(analysis, &setup, NULL, &arena);
	if (analysis_same(analysis, reference->outputs, first.outputs))
		return;
	for (unsigned i = 1; first.outputs && i < MAX_REPRODUCTIONS; i++) {
		SCOPED_ARENA(own);
		struct execution again = analysis_execute(analysis, &setup, NULL, &own);

		if (again.outputs && !analysis_same(analysis, first.outputs, again.outputs))
			return;
	}
	reference->setup.target = NULL;
	analysis->is_unreproduced = true;
	if (first.reason)
		analysis->unreproduced_reason = analysis_printf(analysis, "%s", first.reason);
}

void analysis_settle_sides(struct launch_analysis *analysis)
{
	if (analysis_has_expected_file(analysis))
		use_expected_file(analysis);
	else
		check_reference(analysis);
}

/* Gives a copy of the analysis another other side, and compares again. */
static void replace_other_side(struct launch_analysis *analysis, struct setup setup)
{
	struct side_result *other = &analysis->sides[OTHER];
	struct execution result = analysis_execute(analysis, &setup, NULL, analysis->scratch);
	struct difference *difference =
		analysis_difference(analysis, analysis->sides[REFERENCE].outputs, result.outputs);

	*other = (struct side_result){other->name, setup, result.outputs, result.reason};
	if (difference && analysis->difference)
		difference->expected = analysis->difference->expected;
	analysis->difference = difference;
	analysis->has_crashed = crashed_or_hung(&result);
	analysis->is_hang = result.kind == OUTCOME_TIMED_OUT;
}

const struct launch_analysis *analysis_of_pair(const struct launch_analysis *given,
					       enum side_pair pair)
{
	struct explainer *explainer = given->explainer;

	if (pair == PAIR_GIVEN)
		return given;
	if (given->shared->pairs[pair])
		return given->shared->pairs[pair];

	struct launch_analysis *analysis = must(arena_copy(given->scratch, given, sizeof *given));
	analysis->pair = pair;
	analysis->cache = must(arena_alloc(given->scratch, 1, sizeof *analysis->cache));
	if (pair == PAIR_RECORDED_FLAGS) {
		replace_other_side(analysis, (struct setup){given->sides[OTHER].setup.target,
							    &explainer->without_flag_changes});
	} else {
		const struct target *target =
			explainer_recorded_target(explainer, given->launch->recorded);

		analysis->sides[REFERENCE].setup.target = target;
		analysis->sides[OTHER].name = "unoptimised";
		replace_other_side(analysis, (struct setup){target, &explainer->unoptimised});
	}
	given->shared->pairs[pair] = analysis;
	return analysis;
}

void observe_sides(const struct launch_analysis *analysis, struct sides_fact *fact)
{
	const struct side_result *other = &analysis->sides[OTHER];
	const struct device *recorded = analysis->launch->recorded;

	if (!other->outputs && !analysis->has_crashed) {
		fact->fact.reason = analysis_printf(analysis, "%s", other->reason);
		return;
	}
	fact->fact.answer = yes_or_no(analysis->difference || analysis->has_crashed);
	fact->fact.effect = analysis->difference;
	for (size_t i = 0; i < SIDE_COUNT; i++) {
		fact->names[i] = analysis->sides[i].name;
		fact->can_run[i] = analysis->sides[i].setup.target;
		fact->has_result[i] = analysis->sides[i].outputs;
	}
	fact->check_device = analysis->check_side.name;
	if (analysis->has_crashed)
		fact->crash = analysis_printf(analysis, "%s", other->reason);
	fact->is_hang = analysis->is_hang;
	fact->is_expected_file = analysis_has_expected_file(analysis);
	fact->is_unreproduced = analysis->is_unreproduced;
	fact->unreproduced_reason = analysis->unreproduced_reason;
	fact->is_same_device =
		other->setup.target == explainer_recorded_target(analysis->explainer, recorded);
	fact->is_same_platform =
		strcmp(recorded->platform, other->setup.target->device.platform) == 0;
	fact->has_source = analysis->texts.count;
	fact->seeks_only_faults = analysis->explainer->settings.seeks_only_faults;
	fact->earlier_difference = analysis->earlier_difference;
}
