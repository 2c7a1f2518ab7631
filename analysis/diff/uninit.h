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
struct uninit_cursor {
	const struct access_range *range;
	/* The version of its bytes that is asked about. */
	const struct content *content;
	uint64_t start;
	struct initial_state initial;
};

bool uninit_cursor_test(struct uninit_cursor *cursor, uint64_t offset, uint64_t size);

/* Answers for both sides, about the bytes as a launch found them or as a read gave them. */
struct uninit_test {
	struct diff *diff;
	const struct access_range *sides;
	const struct content *contents[2];
	struct uninit_cursor cursors[2];
	/* Whether every write to this memory is on record. */
	bool sees_all_writes;
};

struct uninit_test uninit_test_make(struct diff *diff, const struct access_range sides[2]);
/* For a value that differs between the sides. */
bool uninit_test_value(struct uninit_test *test, uint64_t offset, uint64_t size);
/* Notes that a read gave the host this value, or that a launch stored it. */
void uninit_pass_on(struct diff *diff, const struct access_range sides[2], uint64_t offset,
		    uint64_t size);

/* The inputs from which a launch may have carried garbage into one output, element by element. */
struct uninit_flow;

/* NULL if no slot of the pair has garbage. `output` must outlive the flow. */
struct uninit_flow *uninit_flow_into(const struct launch_pair *pair,
				     const struct access_range output[2], uint64_t element_size);
/*
 * Whether a differing value of the output is a copy of garbage, or is computed from the garbage at
 * an input's end. The latter counts only if the host does not go on to read the value.
 */
bool uninit_flow_explains(struct uninit_flow *flow, uint64_t offset, uint64_t size,
			  bool is_read_by_host);
