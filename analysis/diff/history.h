/* What had happened to a byte of memory before a step. */
#pragma once

#include "analysis/diff/timeline.h"

/* Enters the timeline's latest step, which was made from `command`, in its stores. */
void history_add(struct timeline *timeline, const struct command *command);
/* While the timeline is being loaded: the last step to change part of a region, or 0. */
uint32_t history_last_change(const struct root_object *object, const struct region *region);

/* A byte of a root memory object. */
struct byte_address {
	uint64_t memory, offset;
};

/* The place of a byte of an access's data. Shortens *run to the bytes that follow it there. */
struct byte_address history_byte_address(const struct access *access, uint64_t offset,
					 uint64_t *run);

/*
 * What is known of a run of bytes. They have never been written if no transfer wrote them and they
 * are still as they were first seen. This needs no look at the launches in between, nor at uploads
 * that may only write back what the host had read.
 */
struct initial_state {
	uint64_t run;
	bool is_written;
	/* Unknown if they have not been seen before. */
	struct content first_seen;
	uint64_t offset;
};

struct initial_state history_initial_state(struct timeline *timeline, struct byte_address address,
					   uint32_t before);

struct byte_writer {
	/* A launch or an upload; 0 if there is none, or if the search was given up. */
	uint32_t step;
	/* The last copy that carried the byte since, or 0. */
	uint32_t copy;
	/* Which of the writer's accesses has the byte, and where in its data. */
	uint64_t access, offset;
	/* What the writer left there, if the capture has that. */
	bool has_value;
	uint8_t value;
};

#define HISTORY_MEMOS 1024

/* Keeps all searches for writers together linear in the length of the capture. Zeroed at first. */
struct history_search {
	uint64_t spent, searches, given_up;
	struct memo {
		struct byte_address address;
		uint32_t before;
		struct byte_writer writer;
	} memos[HISTORY_MEMOS];
};

/* The last step before `before` to change anything in the place's memory, or 0. */
uint32_t history_previous_change(struct timeline *timeline, struct byte_address address,
				 uint32_t before);
/* Looks no further back than the step `since`, unless a copy leads there. */
struct byte_writer history_writer(struct timeline *timeline, struct history_search *search,
				  struct byte_address address, uint32_t since, uint32_t before);
