/* The report of analysis/order/order.h, for `show` and the commands that repeat it. */
#pragma once

#include <jansson.h>

#include "analysis/order/order.h"
#include "lib/base/selection.h"

/*
 * A field with that label, which also says when nothing was found or could be checked. Unless `all`
 * is set it fits a few lines.
 */
void print_order(const char *label, const struct order_report *report, bool all);
/* One finding as one sentence, without a full stop. It needs escaping. */
const char *order_finding_text(const struct order_finding *finding, struct arena *arena);

/* Whether a certain finding involves a selected launch; any does if all are selected. */
bool order_has_fault(const struct order_report *report, const struct selection *selection);

json_t *order_json(const struct order_report *report);
json_t *order_finding_json(const struct order_finding *finding);
