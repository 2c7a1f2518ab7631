/* The four pages of `show`: a run and a launch, as text and as JSON. */
#pragma once

#include "tools/show/launch_counts.h"
#include "tools/show/launch_view.h"
#include "tools/view/order.h"

/* `all` lifts the limits that make it fit a screen. */
int print_run(struct launch_counts *counts, const struct order_report *order, bool all,
	      struct error *err);
void print_launch(const struct launch_view *view, bool whole_source);

/* These write members of the one JSON object. */
int put_run_json(struct launch_counts *counts, struct error *err);
void put_launch_json(const struct launch_view *view);
