/* An audit, and its comparison with a baseline if there is one, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/audit/baseline.h"

/* `baseline` may be NULL in all of these. */
void print_audit(const struct audit *audit, const struct baseline *baseline, bool verbose);
/* Prints only the changes, grouped by who made them. */
void print_audit_changes(const struct audit *audit, const struct baseline *baseline, bool verbose);
json_t *audit_json(const struct audit *audit, const struct baseline *baseline);
