/*
 * Reads from a kernel which sizes of work-groups and sub-groups its author may have had in mind. A
 * reading is only a hint of what to try: executing the kernel with that size tells whether it
 * matters.
 *
 *   resolve        constants and work-item ids, through casts and variables
 *   group_hints.c  sizes of work-groups
 *   reduction.c    tree reductions that miss a part of the work-group
 *   sub_groups.c   widths of sub-groups, and the attribute that requires one
 */
#pragma once

#include "analysis/instrument/code.h"

/* The hint may be for any dimension. */
#define ANY_DIMENSION (-1)

struct size_hint {
	uint64_t size;
	int dimension;
	struct source_location location;
};

struct group_hints {
	/* The most telling first. */
	struct size_hint *items;
	size_t count;
	/* The kernel calls get_local_size() or get_num_groups(), and so may adapt. */
	bool asks_size;
};

struct group_hints code_group_hints(const struct code *code, struct arena *arena);

/* A loop that folds local memory in halves, and leaves out the values of some work-items. */
struct short_reduction {
	/* Line 0 if there is no such loop. */
	struct source_location location;
	/* The first stride, and the work-group's size in the dimension that is folded. */
	uint64_t stride, size;
	/* The application's texts, with each such loop made to cover any size. */
	struct program_texts mended;
};

struct short_reduction code_short_reduction(const struct code *code, const uint64_t local[3],
					    struct arena *arena);

struct sub_group_use {
	/* The first call that shares values in a sub-group, or else any call about sub-groups. */
	struct source_location call;
	bool has_other_lines;
	/* The kernel asks how wide or how many its sub-groups are; or its attribute sets a width.
	 */
	bool asks_width, requires_width;
	/* The widths that its constants suggest. They are powers of two, so this is a bit mask. */
	uint64_t assumed_widths;
};

/* `group_items` is the number of work-items in a work-group, or 0. */
struct sub_group_use code_sub_group_use(const struct code *code, uint64_t group_items,
					struct arena *arena);
/* The application's texts, with intel_reqd_sub_group_size() on the kernel. */
struct program_texts code_require_width(const struct code *code, uint64_t width,
					struct arena *arena);
