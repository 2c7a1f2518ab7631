/* Facts about the kernel that many rules need: whether it repeats its result, and what it uses. */
#pragma once

#include "analysis/explain/facts/fact.h"

/*
 * Does either side's result change when the launch is only repeated? `effect` is the first change
 * beyond the tolerance.
 */
#define REPEATABILITY_FIELDS \
	/* How often each side was repeated in one process, and whether its result changed. */ \
	ARRAY_FIELD(uint64_t, repeats, SIDE_COUNT) \
	ARRAY_FIELD(bool, is_noisy, SIDE_COUNT) \
	/* `is_noisy` of the side on which faults are sought. */ \
	FIELD(bool, is_check_side_noisy) \
	/* For a side that is not noisy: whether a second process was tried, and gave another \
	 * result. */ \
	ARRAY_FIELD(bool, has_second_process, SIDE_COUNT) \
	ARRAY_FIELD(bool, varies_by_process, SIDE_COUNT)

struct repeatability_fact {
	struct fact fact;
	REPEATABILITY_FIELDS
};

static inline bool side_varies(const struct repeatability_fact *fact, size_t side)
{
	return fact->is_noisy[side] || fact->varies_by_process[side];
}

/* What a kernel, with the functions that it calls, can use. Sets of these are bit masks. */
enum kernel_feature {
	USES_ATOMICS = 1 << 0,
	/* barrier() or work_group_barrier(). */
	USES_BARRIERS = 1 << 1,
	/* mem_fence() and its kin. */
	USES_FENCES = 1 << 2,
	USES_LOCAL_MEMORY = 1 << 3,
	/* A work-item's place in its group, or the size, number or ids of the groups. */
	USES_GROUP_IDS = 1 << 4,
	/* Reductions and votes over a work-group. */
	USES_GROUP_REDUCTIONS = 1 << 5,
	/* Scans and broadcasts, whose result depends on a work-item's real place in its group. */
	USES_GROUP_SCANS = 1 << 6,
	USES_SUB_GROUPS = 1 << 7,
	USES_ASYNC_COPIES = 1 << 8,
	USES_IMAGE_READS = 1 << 9,
	USES_IMAGE_WRITES = 1 << 10,
	/* Reads or writes of pixels as float or half, which the device converts and filters. */
	USES_FLOAT_IMAGES = 1 << 11,
	USES_RESTRICT = 1 << 12,
	USES_VOLATILE = 1 << 13,
	/* native_, half_ and fast_ functions, whose accuracy is up to the implementation. */
	USES_APPROXIMATIONS = 1 << 14,
	USES_ASSEMBLY = 1 << 15,
	/* Conversions and stores of halves that end in _rtn, _rtp or _rtz. */
	USES_DIRECTED_ROUNDING = 1 << 16,

	USES_IMAGES = USES_IMAGE_READS | USES_IMAGE_WRITES,
	/* Anything by which the work-group size can matter. */
	USES_GROUPS = USES_BARRIERS | USES_LOCAL_MEMORY | USES_GROUP_IDS | USES_GROUP_REDUCTIONS |
		      USES_GROUP_SCANS | USES_SUB_GROUPS | USES_ASYNC_COPIES,
};

/*
 * Is it known in full what the kernel uses, as the check side compiles it? If not, as without
 * source, a feature may be in neither set.
 */
#define KERNEL_USE_FIELDS \
	FIELD(uint64_t, used) \
	FIELD(uint64_t, unused)

struct kernel_use_fact {
	struct fact fact;
	KERNEL_USE_FIELDS
};

/* Whether the kernel is known to use any of these features. */
static inline bool surely_uses(const struct kernel_use_fact *fact, uint64_t features)
{
	return fact->used & features;
}

/* Also true if that is unknown. */
static inline bool may_use(const struct kernel_use_fact *fact, uint64_t features)
{
	return features & ~fact->unused;
}

#define KERNEL_QUESTIONS(X) \
	X(REPEATABILITY, repeatability, ABOUT_PAIR, COST_EXECUTIONS) \
	X(KERNEL_USE, kernel_use, ABOUT_LAUNCH, COST_READING)
#define KERNEL_STRUCTS(X)
