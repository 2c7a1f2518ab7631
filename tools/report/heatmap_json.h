/* A picture for the page. */
#pragma once

#include "lib/compare/heatmap/heatmap.h"
#include "tools/json.h"

/*
 * Its cells as bytes in base64. An error is 0 for none, 254 for bits alone, 255 for a change of NaN
 * or infinity, and else 10^((byte - 217) / 12) of the peak. A value is 255 unless it is finite, and
 * else its place from `low` (0) to `high` (254). `other` is null if it looks like `reference`.
 */
json_t *heatmap_json(const struct heatmap *heatmap);
json_t *worst_values_json(const struct heatmap *heatmap);
