/* An explanation, for people and as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/explain/explain.h"
#include "lib/store/reader.h"

void print_explanation(const struct explanation *explanation, const struct reader *reader,
		       bool verbose);
void print_explanation_json(const struct explanation *explanation, const struct reader *reader);
json_t *finding_json(const struct finding *finding);
/* For a miscompile: the commands that make a reproducer. `indent` starts the later lines. */
const char *reproducer_commands(const struct finding *finding, const char *path, const char *indent,
				struct arena *arena);
