/*
 * Garbage is what an allocator left in memory that nothing has written. It differs from run to run
 * in correct applications, so it is no numerical error; but runs whose hosts get other garbage are
 * not known to be the same.
 *
 * Bytes that stay where they were allocated, or that only copies move, are known by their history.
 * The host and kernels can move garbage anywhere, so what they pass on is known by value: as a pair
 * of words, one from each run, at any alignment.
 */
#pragma once

#include "analysis/diff/diff_private.h"

/* Answers for one side whether bytes have never been written; the fastest if asked in order. */
struct prober {
	const struct stretch *stretch;
	/* The version of its bytes that is asked about. */
	const struct content *content;
	uint64_t start;
	struct ground ground;
};

bool is_unwritten(struct prober *prober, uint64_t offset, uint64_t size);

/* Answers for both sides, about the bytes as a launch found them or as a read gave them. */
struct garbage_test {
	struct diff *diff;
	const struct stretch *sides;
	const struct content *contents[2];
	struct prober probers[2];
	/* Whether every write to this memory is on record. */
	bool is_watched;
};

struct garbage_test garbage_test_of(struct diff *diff, const struct stretch sides[2]);
/* For a value that differs between the sides. */
bool is_garbage(struct garbage_test *test, uint64_t offset, uint64_t size);
/* Notes that a read gave the host this value, or that a launch stored it. */
void garbage_pass_on(struct diff *diff, const struct stretch sides[2], uint64_t offset,
		     uint64_t size);

/* The inputs from which a launch may have carried garbage into one output, element by element. */
struct garbage_flow;

/* NULL if no slot of the pair has garbage. `output` must outlive the flow. */
struct garbage_flow *garbage_flow_into(const struct pair *pair, const struct stretch output[2],
				       uint64_t element_size);
/*
 * Whether a differing value of the output is a copy of garbage, or is computed from the garbage at
 * an input's end. The latter counts only if the host does not go on to read the value.
 */
bool garbage_flow_explains(struct garbage_flow *flow, uint64_t offset, uint64_t size,
			   bool is_read_by_host);
