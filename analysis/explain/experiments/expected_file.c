/*
 * Makes a file of --expect the reference. Later experiments treat it as a recording whose device is
 * absent.
 */
#include "analysis/explain/experiments/experiments.h"
#include "lib/compare/compare_options.h"
#include "lib/compare/expectation.h"

void use_expected_file(struct launch_analysis *analysis)
{
	if (!analysis_has_expected_file(analysis))
		return;

	const struct command *command = &analysis->launch.command;
	struct typed_arg typed_arg = analysis->difference->typed_arg;
	struct byte_source *outputs =
		must(arena_copy(&analysis->scratch, analysis->sides[OTHER].outputs,
				command->access_count * sizeof *outputs));
	struct byte_source *own = &outputs[typed_arg.access];
	uint8_t *bytes = must(arena_copy(&analysis->scratch, own->data, own->content.size));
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
