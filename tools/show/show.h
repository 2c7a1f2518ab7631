/*
 * `cldiverge show`: describes a capture or one launch of it, as text or as JSON. It only reads, and
 * runs no code from the capture. The facts are gathered first, so that both forms report the same.
 *
 *   show.c                         options and exit status
 *   launch_counts                  counts a capture's launches by kernel and by state
 *   run_text.c, run_json.c         print the whole capture
 *   values                         where NaNs and infinities begin, and where values blow up
 *   launch_view                    gathers one launch: arguments, values, builds and source
 *   launch_text.c, launch_json.c   print that launch
 */
#pragma once

#include "tools/show/launch_counts.h"
#include "tools/show/launch_view.h"
#include "tools/show/values.h"
#include "tools/view/order.h"

/* Without `all`, the lists are cut to fit a screen. */
int print_run(struct launch_counts *counts, const struct order_report *order,
	      const struct non_finite_scan *values, bool all, struct error *err);
void print_launch(const struct launch_view *view, bool whole_source);

/* These write members of the JSON object on stdout; the caller ends the object. */
int put_run_json(struct launch_counts *counts, struct error *err);
void put_launch_json(const struct launch_view *view);
