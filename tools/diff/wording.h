/* The parts of a diff in words. The texts are not escaped, and are allocated in the arena. */
#pragma once

#include "analysis/diff/multi_diff.h"

/* A diff, and the letters by which its captures are called. */
struct diff_wording {
	struct diff *diff;
	const char *letters[2];
	struct arena *arena;
};

#define wording_printf(wording, ...) \
	((const char *)must(arena_printf((wording)->arena, __VA_ARGS__)))

struct diff_wording diff_wording_of(const struct multi_diff *multi, size_t first, size_t second,
				    struct arena *arena);
/* "A", "B"... "Z", "27" */
const char *capture_letter(size_t index, struct arena *arena);
/* The OpenCL function of a step. */
const char *step_call(const struct timeline *timeline, uint32_t step, struct arena *arena);
/* "launch 3 (scale)", "clEnqueueReadBuffer after launch 3"; with "of B" for the second side. */
const char *step_text(const struct diff_wording *wording, int side, uint32_t step);
/* "from launch 3 (scale), through a copy" */
const char *lineage_text(const struct diff_wording *wording, const struct lineage *lineage);
/* "argument 1 (in), from launch 3 (scale): rounding level: at most 1 ULP" */
const char *input_text(const struct diff_wording *wording, const struct traced_difference *input);
/* Whether uninitialised inputs are worth naming as a possible cause. */
bool uninit_may_matter(const struct diff_launch *launch);
/* Why a launch differs, in one sentence. */
const char *origin_text(const struct diff_wording *wording, const struct diff_launch *launch);
/* What one side has of a change: "16x16", "-DN=4", "0.5". */
const char *change_side_text(const struct change *change, int side, struct arena *arena);
/* "local size 64 against 32" */
const char *change_text(const struct diff_wording *wording, const struct change *change);
/* Lists the launches, or the reads, of a side that have no partner, in about `width` characters. */
const char *unmatched_text(const struct diff_wording *wording, int side, enum step_role role,
			   size_t width);
