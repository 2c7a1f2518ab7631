/* How far the sides are from the launch in double, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "replay/explain/finding.h"

/* These are for a finding that has a `precision`; the first, for one without an obstacle. */
void print_precision(const struct finding *finding);
json_t *precision_json(const struct finding *finding);
