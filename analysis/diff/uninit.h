/*
 * Recognises uninitialised bytes: what an allocator left in memory that nothing has written. They
 * differ from run to run in correct applications, so they are no numerical error. But if the hosts
 * receive different uninitialised bytes, the runs are not known to be the same.
 *
 * Bytes that stay where they were allocated, or that only copies move, are recognised by their
 * history. The host and kernels can move bytes anywhere, so what they pass on is recognised by
 * value: as a pair of 32-bit words, one from each run, at any alignment.
 */
#pragma once

#include "analysis/diff/diff_private.h"

/* Tests bytes of one side by their history. It is fastest for ascending offsets. */
struct uninit_cursor {
	const struct access_range *range;
	/* The content that is tested: the access's `before` or `after`. */
	const struct content *content;
	/* The run of bytes that was looked up last. */
	uint64_t start;
	struct initial_state initial;
};

/* Whether all the bytes are uninitialised. */
bool uninit_cursor_test(struct uninit_cursor *cursor, uint64_t offset, uint64_t size);

/* Tests values on both sides, as a launch found them or as a read gave them. */
struct uninit_test {
	struct diff *diff;
	const struct access_range *sides;
	const struct content *contents[2];
	struct uninit_cursor cursors[2];
	/* Whether every write to this memory is on record. */
	bool sees_all_writes;
};

struct uninit_test uninit_test_make(struct diff *diff, const struct access_range sides[2]);
/* Whether a value that differs between the sides is uninitialised on both. */
bool uninit_test_value(struct uninit_test *test, uint64_t offset, uint64_t size);
/* Remembers an uninitialised value that a read gave the host, or that a launch stored. */
void uninit_pass_on(struct diff *diff, const struct access_range sides[2], uint64_t offset,
		    uint64_t size);

/* The inputs from which a launch may have carried uninitialised bytes into one output. */
struct uninit_flow;

/* NULL if no input of the pair has uninitialised bytes. `output` must outlive the flow. */
struct uninit_flow *uninit_flow_into(const struct launch_pair *pair,
				     const struct access_range output[2], uint64_t element_size);
/*
 * Whether a differing value of the output is a copy of an uninitialised input at the same offset,
 * or is computed from the corresponding element of an input's uninitialised tail. The second case
 * is accepted only if the host does not go on to read the value.
 */
bool uninit_flow_explains(struct uninit_flow *flow, uint64_t offset, uint64_t size,
			  bool is_read_by_host);
