/* A file of --expect stands in the place of a recording device that is not here. */
#include "analysis/explain/experiments/experiments.h"
#include "lib/compare/expect.h"
#include "lib/compare/rule.h"

void adopt_expectation(struct inquiry *inquiry)
{
	if (!inquiry_has_expectation(inquiry))
		return;

	const struct command *command = &inquiry->specimen.command;
	struct subject subject = inquiry->difference->subject;
	struct byte_source *outputs =
		must(arena_copy(&inquiry->scratch, inquiry->parties[OTHER].outputs,
				command->access_count * sizeof *outputs));
	struct byte_source *own = &outputs[subject.access];
	uint8_t *bytes = must(arena_copy(&inquiry->scratch, own->data, own->content.size));
	const struct rule *rule;
	struct error err;

	if (rule_find(inquiry->study->settings.judge, RULE_EXPECT, lab_types(inquiry->lab), command,
		      (size_t)subject.argument, &rule, &err) < 0 ||
	    expectation_apply(rule->expectation, &subject, bytes + subject.offset, &err) < 0) {
		lab_fail(inquiry->lab, &err);
		return;
	}
	*own = (struct byte_source){content_of(bytes, own->content.size, NULL, NULL),
				    .data = bytes};
	inquiry->parties[REFERENCE].name = "the file";
	inquiry->parties[REFERENCE].setup.target = NULL;
	inquiry->parties[REFERENCE].outputs = outputs;
	inquiry->parties[OTHER].name = device_title(&inquiry->parties[OTHER].setup.target->device);
}
