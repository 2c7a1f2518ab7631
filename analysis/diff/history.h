/*
 * What had happened to a byte of memory before a given step.
 *
 * Each root object has two lists of accesses, in step order. `changes` has every access that
 * changed the object, and answers "which step wrote this byte?". `initial` has only the accesses
 * that first showed or first wrote a range, and the copies, and answers "was this byte ever
 * written?". A query walks a list backwards. When it meets a copy, it goes on in the list of the
 * copy's source.
 */
#pragma once

#include "analysis/diff/timeline.h"

/* Adds the timeline's latest step, which was made from `command`, to the lists of its objects. */
void history_add(struct timeline *timeline, const struct command *command);
/* While loading: the last step to change part of a region; 0 if no recent step did. */
uint32_t history_last_change(const struct root_object *object, const struct region *region);

/* A byte of a root memory object. */
struct byte_address {
	uint64_t memory, offset;
};

/*
 * Converts an offset in the packed data of an access to an address. Limits *run to the number of
 * bytes that are contiguous from there.
 */
struct byte_address history_byte_address(const struct access *access, uint64_t offset,
					 uint64_t *run);

/*
 * How a run of bytes began. The bytes are uninitialised if no transfer wrote them and they still
 * have the values with which they were first seen. That test needs no look at the launches in
 * between, nor at uploads that may only write back what the host had read.
 */
struct initial_state {
	/* How many bytes share this state. */
	uint64_t run;
	bool is_written;
	/*
	 * The content in which the bytes were first seen, and where. It is unknown if they never
	 * were.
	 */
	struct content first_seen;
	uint64_t offset;
};

struct initial_state history_initial_state(struct timeline *timeline, struct byte_address address,
					   uint32_t before);

struct byte_writer {
	/* A launch or an upload; 0 if there is none, or if the search was given up. */
	uint32_t step;
	/* The last copy that has carried the byte since then, or 0. */
	uint32_t copy;
	/* Which of the writer's accesses has the byte, and where in its data. */
	uint64_t access, offset;
	/* The value that the writer left, if the capture stores it. */
	bool has_value;
	uint8_t value;
};

#define HISTORY_MEMOS 1024

/*
 * A budget and a cache, which keep the total time of all searches for writers linear in the length
 * of the capture. Starts zeroed.
 */
struct history_search {
	uint64_t spent, searches, given_up;
	struct memo {
		struct byte_address address;
		uint32_t before;
		struct byte_writer writer;
	} memos[HISTORY_MEMOS];
};

/* The last step before `before` to change anything in the address's object, or 0. */
uint32_t history_previous_change(struct timeline *timeline, struct byte_address address,
				 uint32_t before);
/*
 * Finds the last step before `before` that wrote the byte. Looks no further back than the step
 * `since`, unless a copy leads there.
 */
struct byte_writer history_writer(struct timeline *timeline, struct history_search *search,
				  struct byte_address address, uint32_t since, uint32_t before);
