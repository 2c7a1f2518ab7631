/* The parts of a diff in words. None of the texts is escaped yet. */
#pragma once

#include "analysis/diff/panel.h"

/* A diff, and what its sides are called. */
struct telling {
	struct diff *diff;
	const char *letters[2];
	struct arena *arena;
};

#define say(telling, ...) ((const char *)must(arena_printf((telling)->arena, __VA_ARGS__)))

struct telling telling_of(const struct panel *panel, size_t first, size_t second,
			  struct arena *arena);
/* "A", "B"... "Z", "27" */
const char *capture_letter(size_t index, struct arena *arena);
/* The OpenCL function of a step. */
const char *step_call(const struct timeline *timeline, uint32_t step, struct arena *arena);
/* "launch 3 (scale)", "clEnqueueReadBuffer after launch 3"; with "of B" for the second side. */
const char *step_text(const struct telling *telling, int side, uint32_t step);
/* "from launch 3 (scale), through a copy" */
const char *trail_text(const struct telling *telling, const struct trail *trail);
/* "argument 1 (in), from launch 3 (scale): rounding level: at most 1 ULP" */
const char *input_text(const struct telling *telling, const struct discrepancy *input);
/* Why a launch differs, in one sentence. */
bool garbage_may_matter(const struct diff_launch *launch);
const char *onset_text(const struct telling *telling, const struct diff_launch *launch);
/* What one side has of a change: "16x16", "-DN=4", "0.5". */
const char *change_side_text(const struct change *change, int side, struct arena *arena);
/* "local size 64 against 32" */
const char *change_text(const struct telling *telling, const struct change *change);
/* The launches or the reads of a side that have no partner, as far as `width` allows. */
const char *unmatched_text(const struct telling *telling, int side, enum role role, size_t width);
