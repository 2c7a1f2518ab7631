/*
 * Redefines get_global_id() and its relatives with macros, so that work-items get other ids than
 * the runtime gives them. A correct kernel cannot tell, so this only changes the order in which its
 * work-items run, or leaves some work-groups out.
 */
#pragma once

#include "analysis/explain/observe/ndrange.h"

enum remap_order {
	/*
	 * The usual order, with all groups stacked along the last dimension and no offset, as
	 * Oclgrind needs.
	 */
	REMAP_STACKED,
	/*
	 * The usual order, but with an offset like the orders below, since PoCL generates other
	 * code for a launch without one.
	 */
	REMAP_USUAL,
	REMAP_GROUPS_REVERSED,
	REMAP_ALL_REVERSED,
};

/* Two work-groups that a sample must contain, instead of the first and the last. */
struct group_focus {
	uint64_t first[3], last[3];
};

/* The strongest order that the kernel cannot detect; 0 if its ids cannot be remapped at all. */
enum remap_order id_remap_strongest_order(const struct launch_analysis *analysis,
					  const struct launch *whole);
/*
 * Sets the variation's preamble and range, so that the work-groups of `part` run with ids from
 * `whole`. The orders from REMAP_USUAL on share one build, so their results differ only by the
 * order. `focus` may be NULL.
 */
void id_remap_apply(struct variation *variation, enum remap_order order, const struct launch *whole,
		    const struct launch *part, const struct group_focus *focus,
		    struct arena *arena);
/* The id in `whole` that group `id` of `part` gets, along dimension `d`. */
uint64_t id_remap_group(const struct launch *whole, const struct launch *part,
			const struct group_focus *focus, size_t d, uint64_t id);
/* As id_remap_apply(), for a block of work-groups in the usual order. All share one build. */
void id_remap_window(struct variation *variation, const struct launch *whole,
		     const uint64_t from[3], const uint64_t counts[3], struct arena *arena);
