/* What the output of `explain A B` says about the two runs, in place of the two sides. */
#pragma once

#include <jansson.h>

#include "analysis/explain/explain.h"

void print_runs(const struct explanation *explanation, bool verbose);
json_t *runs_json(const struct explanation *explanation);
