/*
 * Pairs the processes of two recordings. Their numbers say little, since processes that run side by
 * side take them in any order. So they are paired by what they were asked to do: the same rank,
 * then the same command line, then the most kernels, scalar arguments and uploads in common, and
 * last the nearest numbers. Results never count, or a pairing could hide a difference.
 */
#pragma once

#include "driver/recording.h"

#define NO_PARTNER SIZE_MAX

/* For each capture of `first`, the index of its partner in `second`, or NO_PARTNER. */
size_t *pair_processes(const struct recording *first, const struct recording *second,
		       struct arena *arena);
