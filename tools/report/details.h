/* The details of one launch: its differences, their heatmaps and some labelled facts. */
#pragma once

#include "lib/compare/heatmap/heatmap_set.h"
#include "lib/compare/launch_result.h"
#include "tools/json.h"

/* The result has a list `maps`, one for each heatmap, and a list `facts`. */
json_t *details_json(const struct launch_result *result, const struct heatmap_set *heatmaps);
/* Appends a labelled line to `facts`. */
void details_add_fact(json_t *details, const char *label, const char *text);
/*
 * Takes ownership of a list of details, and returns those that fit in `room` bytes. Except for the
 * first few launches, heatmaps get only the room that is left when every launch has its numbers.
 * `maps` is null where they did not fit.
 */
json_t *details_cut_to_size(json_t *list, size_t room, bool *is_cut);
