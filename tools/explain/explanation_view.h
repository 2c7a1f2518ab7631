/*
 * Prints a struct explanation for people, or as JSON. `report` uses the same JSON.
 *
 *   explain.c           the subcommand
 *   budget              the --budget option
 *   explanation_text.c  the findings and the coverage as text
 *   explanation_json.c  the same as JSON
 *   wording/            the sentences for each fact and cause
 *   facts_json          the file of --write-facts
 *   two_runs_view       the captures and devices of `explain A B`
 *   operation_view      a traced operation's operands and results
 *   precision_view      each side's distance from the result in double
 */
#pragma once

#include <jansson.h>

#include "analysis/explain/explain.h"
#include "lib/store/reader.h"

/* `reader` is NULL for two runs. */
void print_explanation(const struct explanation *explanation, const struct reader *reader,
		       bool verbose);
void print_explanation_json(const struct explanation *explanation, const struct reader *reader);
json_t *finding_json(const struct finding *finding);
/*
 * The commands that export a reproducer of a miscompilation. `indent` begins each line after the
 * first.
 */
const char *reproducer_commands(const struct finding *finding, const char *path, const char *indent,
				struct arena *arena);
