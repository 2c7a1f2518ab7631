/* How far the sides are from the launch in double, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/explain/finding.h"

/* These are for a finding that has a `precision`; the first two, without an obstacle. */
const char *precision_conclusion(const struct finding *finding, struct arena *arena);
void print_distances(const struct finding *finding);
json_t *precision_json(const struct finding *finding);
