/* The state of an alignment under way, shared by its three parts. */
#pragma once

#include "analysis/diff/timeline.h"

/* Steps can only match within a family: a kernel's name, a kind of transfer, or this one. */
#define FAMILY_RENAMED 0

/* How a step compares with the others of its family that have its inputs, or its shape. */
struct peer_stats {
	/* Its place among those of its shape, from 1, if on each side one thread issues all. */
	uint32_t turn : 30;
	/* Both sides have equally many. The shape is the scalar arguments and the global range. */
	uint32_t same_count_by_inputs : 1, same_count_by_shape : 1;
};

struct align_side {
	const struct timeline *timeline;
	uint32_t *partners, *object_partners;
	/* By variant. */
	uint32_t *families, *class_partners;
	/* By thread: the partner of its latest step that has one. */
	uint32_t *cursors;
	/* By step: the next of its thread; its place in its family from 1, if that is telling. */
	uint32_t *successors, *ranks;
	/* By step; filled in along with the index. */
	struct peer_stats *peer_stats;
	/* The index, NULL until it is needed: keys above steps, sorted; ways past matched ones. */
	uint64_t *entries;
	uint32_t *skips;
	size_t entry_count;
	/* Where each shelf of entries starts. A shelf has the keys with the same leading bits. */
	uint32_t *buckets;
	size_t bucket_count;
};

struct matcher {
	struct align_side sides[2];
	/* One side is a selection or a replay, whose launches keep their numbers. */
	bool lacks_transfers, has_replay;
	struct arena arena;
};

static inline uint32_t family_of(const struct align_side *half, uint32_t step)
{
	return half->families[half->timeline->steps[step].step_class];
}

struct match_score {
	int points;
	/* Something beyond the name speaks for it; nothing speaks against it. */
	bool is_plausible, is_perfect;
};

/* Of a step of `side` and one of the other side. It is the same either way round. */
struct match_score score_match(const struct matcher *matcher, int side, uint32_t step,
			       uint32_t other);

#define MAX_CANDIDATES 64

/* The unmatched steps of the other side that are worth a look, the likeliest first. */
size_t find_candidates(struct matcher *matcher, int side, uint32_t step,
		       uint32_t candidates[MAX_CANDIDATES]);
