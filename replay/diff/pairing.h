/*
 * Pairs the processes of two recordings. Their numbers say little, since processes that run side by
 * side take them in any order. So they are paired by what they were asked to do: the same rank,
 * then the same command line, then the most kernels, scalar arguments and uploads in common, and
 * last the nearest numbers. Results never count, or a pairing could hide a difference.
 */
#pragma once

#include "driver/recording.h"

#define NO_PARTNER SIZE_MAX

/*
 * For each capture of `first`, the index of its partner in `second`, or NO_PARTNER.
 *
 * The workers of a pool take other tasks in each run, so two that are paired would seem to differ.
 * With `is_redistributed`, if both runs have the very same results all together, partners whose
 * results differ are parted again, and that flag is set.
 */
size_t *pair_processes(const struct recording *first, const struct recording *second,
		       bool *is_redistributed, struct arena *arena);
