/* A heatmap as JSON, for page/heatmap.js. */
#pragma once

#include "lib/compare/heatmap/heatmap.h"
#include "tools/json.h"

/*
 * The cells are bytes in base64.
 *
 *   errors            0 for none, 254 if only bits differ, 255 if a NaN or an infinity came or
 *                     went; any other byte stands for 10^((byte - 217) / 12) of the peak
 *   reference, other  255 for a value that is not finite; else its position between `low` (0)
 *                     and `high` (254). `other` is null if it has the same bytes as `reference`
 */
json_t *heatmap_json(const struct heatmap *heatmap);
json_t *worst_values_json(const struct heatmap *heatmap);
