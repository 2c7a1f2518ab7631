/* What --chain and --repeat add to the report, as JSON. */
#pragma once

#include <jansson.h>

#include "replay/sequence/result/growth.h"
#include "replay/sequence/result/noise.h"

/* JSON null if nothing differs. */
json_t *difference_stats_json(const struct difference_stats *error);
json_t *growth_json(const struct growth *growth);
json_t *spread_json(const struct spread *spread);
json_t *noise_json(const struct noise *noise, uint64_t runs);
