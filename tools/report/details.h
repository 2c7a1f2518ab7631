/* All that the page says about a chosen launch. */
#pragma once

#include "lib/compare/heatmap/heatmap_set.h"
#include "replay/sequence/replayer.h"
#include "tools/json.h"

/* Has `launch`, and the lists `maps`, one for each picture, and `story`, for details_add_fact(). */
json_t *details_json(const struct launch_result *result, const struct heatmap_set *heatmaps);
/* Adds a line with a label to the story. */
void details_add_fact(json_t *details, const char *label, const char *text);
/*
 * Takes over a list of details, and returns those that fit in `room` bytes. The numbers of all come
 * before the maps of any but the first few. A launch that has lost its maps has null for them.
 */
json_t *details_cut_to_size(json_t *list, size_t room, bool *is_cut);
