/* The state of an alignment in progress, shared by align.c, candidates.c and match_score.c. */
#pragma once

#include "analysis/diff/timeline.h"

/* The one family of all kernels whose names only one side has. */
#define FAMILY_RENAMED 0

/*
 * A step's standing among its peers: the steps of its family with the same inputs, or with the same
 * shape. The shape is the scalar arguments and the global range.
 */
struct peer_stats {
	/*
	 * Its position, from 1, among the peers by shape. 0 unless both sides have equally many of
	 * those, issued by one thread.
	 */
	uint32_t turn : 30;
	/* Both sides have equally many peers by inputs, or by shape. */
	uint32_t same_count_by_inputs : 1, same_count_by_shape : 1;
};

struct align_side {
	const struct timeline *timeline;
	/* The result; see struct alignment. */
	uint32_t *partners, *object_partners;
	/* By step class: its family, and the class with which it was last matched. */
	uint32_t *families, *class_partners;
	/* By thread: the partner of the thread's latest matched step. */
	uint32_t *cursors;
	/* By step: the next step of the same thread. */
	uint32_t *successors;
	/*
	 * By step: its position in its family, from 1, if both sides have equally many; otherwise
	 * 0. With `lacks_transfers`, a launch has its launch number plus 1.
	 */
	uint32_t *ranks;
	/* By step; filled in along with the index. */
	struct peer_stats *peer_stats;
	/* The index, NULL until it is needed: sorted entries of key << 32 | step. */
	uint64_t *entries;
	/* By entry: a later entry to jump to, over steps that have been matched meanwhile. */
	uint32_t *skips;
	size_t entry_count;
	/* Where each bucket of entries starts. A bucket holds one interval of keys. */
	uint32_t *buckets;
	size_t bucket_count;
};

struct matcher {
	struct align_side sides[2];
	/* One side is a selection or a replay. Such a capture keeps the original launch numbers. */
	bool lacks_transfers, has_replay;
	struct arena arena;
};

static inline uint32_t family_of(const struct align_side *side, uint32_t step)
{
	return side->families[side->timeline->steps[step].step_class];
}

struct match_score {
	int points;
	/* There is evidence for the match besides the family. */
	bool is_plausible;
	/* There is no evidence against the match. */
	bool is_perfect;
};

/* Scores `step` of `side` against `other` of the other side. */
struct match_score score_match(const struct matcher *matcher, int side, uint32_t step,
			       uint32_t other);

#define MAX_CANDIDATES 64

/* Lists unmatched steps of the other side that may fit, the likeliest first. Returns how many. */
size_t find_candidates(struct matcher *matcher, int side, uint32_t step,
		       uint32_t candidates[MAX_CANDIDATES]);
