/*
 * Gives work-items other ids than the runtime does, through macros. A correct kernel cannot tell,
 * so this changes only the order in which its work-items run, or leaves some work-groups out.
 */
#pragma once

#include "analysis/explain/inquiry.h"

enum schedule {
	/* The usual order, with the groups in one stack and no offset, as Oclgrind needs. */
	SCHEDULE_NONE,
	/* PoCL generates other code for a launch without an offset. */
	SCHEDULE_USUAL,
	SCHEDULE_GROUPS_REVERSED,
	SCHEDULE_ALL_REVERSED,
};

/* False if the source has no means to tell one work-group size from another. */
bool looks_at_groups(const struct inquiry *inquiry);
/* The geometry of a party, with the work-group size that its runtime chooses if that matters. */
const struct launch *inquiry_range(struct inquiry *inquiry, size_t party);

uint64_t range_items(const uint64_t sizes[3], uint64_t dimensions);
/* The work-group size must be known. */
uint64_t range_groups(const struct launch *range);
uint64_t range_groups_along(const struct launch *range, size_t dimension);
/* "16x16" */
const char *range_text(const uint64_t sizes[3], uint64_t dimensions, struct arena *arena);
/* Keeps at most this many work-groups: the first and the last ones of each dimension. */
struct launch range_sample(const struct launch *whole, uint64_t groups);

/* Two work-groups that a sample is to hold, in place of the first and the last one. */
struct focus {
	uint64_t first[3], last[3];
};

/* The last of the schedules that the kernel cannot tell apart; 0 if none is safe. */
enum schedule schedule_boldest(const struct inquiry *inquiry, const struct launch *whole);
/*
 * Sets the variation's preamble and range, so that `part` runs as if it were of `whole`. All
 * schedules share one program, so their results differ by the order alone. `focus` may be NULL.
 */
void schedule_apply(struct variation *variation, enum schedule schedule, const struct launch *whole,
		    const struct launch *part, const struct focus *focus, struct arena *arena);
/* What group `id` of the part stands for in the whole, along one dimension. */
uint64_t schedule_group(const struct launch *whole, const struct launch *part,
			const struct focus *focus, size_t d, uint64_t id);
/* As schedule_apply(), for a block of work-groups in the usual order. All share one program. */
void schedule_window(struct variation *variation, const struct launch *whole,
		     const uint64_t from[3], const uint64_t counts[3], struct arena *arena);

/* Whether the result changes with the order of the work-items. */
struct reordering {
	/* Why that is not known, or NULL. */
	const char *obstacle;
	/* NULL if it does not. */
	const struct difference *difference;
	/* Who ran it. */
	const char *device;
};

/* On the device at home, with the flags of `base`. */
struct reordering reorder_at_home(struct inquiry *inquiry, struct variation base);
/* For one that has a difference. */
void testify_reordering(struct inquiry *inquiry, struct finding *finding,
			const struct reordering *reordering);
