/* Unordered accesses, as analysis/order finds them, in text and JSON. */
#pragma once

#include <jansson.h>

#include "analysis/order/order.h"

/*
 * Prints the findings under a label, or says that there are none or that nothing could be checked.
 * Without `all` it keeps to a few lines.
 */
void print_order(const char *label, const struct order_report *report, bool all);
/* One finding as a sentence, without a full stop. */
const char *order_finding_text(const struct order_finding *finding, struct arena *arena);
/* Where the host program made the command, and how to stop there. */
const char *order_place_text(const struct order_participant *participant, struct arena *arena);

json_t *order_json(const struct order_report *report);
json_t *order_finding_json(const struct order_finding *finding);
