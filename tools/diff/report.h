/* What `diff` prints, as text or as JSON. */
#pragma once

#include <jansson.h>

#include "analysis/diff/multi_diff.h"
#include "analysis/order/order.h"

/* A multi_diff that has reached its end. */
struct diff_report {
	const struct multi_diff *multi;
	/* One for each capture. */
	const struct order_report *orders;
	bool verbose;
};

/* By multi_diff_conclusion(): "the same", "different" and so on. */
extern const char *const diff_conclusions[VERDICTS];

int print_diff_report(const struct diff_report *report, struct error *err);

/* An item of the list `launches`. */
json_t *diff_launch_json(const struct multi_diff *multi, const struct multi_diff_launch *launch);
/* Writes the members of the JSON object that describe the reported process. */
int put_diff_json(const struct diff_report *report, struct error *err);
