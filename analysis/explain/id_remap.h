/*
 * Gives work-items other ids than the runtime does, through macros. A correct kernel cannot tell,
 * so this changes only the order in which its work-items run, or leaves some work-groups out.
 */
#pragma once

#include "analysis/explain/ndrange.h"

enum remap_order {
	/* The usual order, with the groups in one stack and no offset, as Oclgrind needs. */
	REMAP_STACKED,
	/* PoCL generates other code for a launch without an offset. */
	REMAP_USUAL,
	REMAP_GROUPS_REVERSED,
	REMAP_ALL_REVERSED,
};

/* Two work-groups that a sample is to hold, in place of the first and the last one. */
struct group_focus {
	uint64_t first[3], last[3];
};

/* The last of the schedules that the kernel cannot tell apart; 0 if none is safe. */
enum remap_order id_remap_strongest_order(const struct launch_analysis *analysis,
					  const struct launch *whole);
/*
 * Sets the variation's preamble and range, so that `part` runs as if it were of `whole`. All
 * schedules share one program, so their results differ by the order alone. `focus` may be NULL.
 */
void id_remap_apply(struct variation *variation, enum remap_order order, const struct launch *whole,
		    const struct launch *part, const struct group_focus *focus,
		    struct arena *arena);
/* What group `id` of the part stands for in the whole, along one dimension. */
uint64_t id_remap_group(const struct launch *whole, const struct launch *part,
			const struct group_focus *focus, size_t d, uint64_t id);
/* As id_remap_apply(), for a block of work-groups in the usual order. All share one program. */
void id_remap_window(struct variation *variation, const struct launch *whole,
		     const uint64_t from[3], const uint64_t counts[3], struct arena *arena);
