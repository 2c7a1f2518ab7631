/* How far the sides are from the launch in double, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/explain/decide/finding.h"

/* The finding must have a `precision`. For the first two functions, that must have no `reason`. */
const char *precision_conclusion(const struct finding *finding, struct arena *arena);
void print_distances(const struct finding *finding);
json_t *precision_json(const struct finding *finding);
