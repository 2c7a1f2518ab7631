/* How much a difference matters. Each of these takes NULL for none. */
#pragma once

#include "lib/compare/launch_compare.h"

/* As a part of the peak; 1 where a NaN or an infinity comes or goes. */
double difference_error(const struct difference *difference);
/* Whether it is more than a few roundings of the largest value can add up to. */
bool difference_is_beyond_rounding(const struct difference *difference);
/* Whether it is known to be no more than rounding commonly adds up to in a whole kernel. */
bool difference_is_slight(const struct difference *difference);
