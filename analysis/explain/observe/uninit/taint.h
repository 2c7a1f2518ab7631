/*
 * Taint tracking over the whole run: which bytes of each buffer are uninitialised, and which were
 * computed from such bytes.
 */
#pragma once

#include "analysis/explain/observe/uninit/unwritten.h"
#include "analysis/order/read_analysis.h"
#include "lib/util/map.h"

/* The state of a byte. */
enum {
	BYTE_UNINIT,
	BYTE_WRITTEN,
	/* BYTE_TAINTED + i marks a byte that was computed from the uninitialised bytes of use i. */
	BYTE_TAINTED,
};

#define MAX_UNINIT_USES (UINT8_MAX - BYTE_TAINTED)

/* A number in a launch's arguments, range or results that may say how much it meant to write. */
struct stated_number {
	enum number_source {
		/* The host passed the number by value. */
		NUMBER_ARGUMENT,
		/* A product of two of those, or the sum or the end of a buffer. */
		NUMBER_GIVEN,
		/* The sum of a buffer that the launch wrote, or its number of work-groups. */
		NUMBER_MADE,
		/* A counter that the launch left, which may count records of several values. */
		NUMBER_COUNTER,
	} source;
	uint64_t value;
};

/* The last launch that left a buffer uninitialised in part, or that stored nothing at all. */
struct partial_write {
	uint64_t launch, access;
	/* Where that access lies in the buffer. */
	struct region region;
	/* The sizes of the argument's elements, and of the numbers in them. */
	uint64_t element_size, value_size;
	/* The range's size along its first dimension, and whether it has more dimensions. */
	uint64_t range_width;
	bool has_rows;
	/* The range has spare work-items, which the kernel keeps from accessing the buffer. */
	bool is_guarded;
	/* The launch changed no memory; and it has a small buffer that could have told the host so.
	 */
	bool is_idle, has_status;
	struct stated_number *numbers;
	size_t number_count;
};

struct tracked_buffer {
	uint64_t size;
	/* One for each byte; NULL once all are written, or if the memory is not followed. */
	uint8_t *states;
	/* With `states`: the bits of a tainted byte that are written, as in a bit field. */
	uint8_t *written_bits;
	const struct partial_write *partial;
};

/* A host's read of results that were never written. */
struct missing_output {
	const struct partial_write *partial;
	/* For each byte of the launch's access: whether it is among those results. */
	const uint8_t *marks;
};

struct taint_tracker {
	struct explainer *explainer;
	struct uninit_buffers_fact *fact;
	/* The struct tracked_buffer of each memory; and how often each kernel was executed. */
	struct map entries, runs;
	struct read_analysis reads;
	uint64_t bytes_followed;
	struct uninit_use uses[MAX_UNINIT_USES];
	size_t use_count;
	struct missing_output *missing_outputs;
	size_t missing_count;
	struct arena arena;
};

/* NULL if all of the memory counts as written. */
struct tracked_buffer *taint_find(struct taint_tracker *tracker, uint64_t memory);
/* As taint_find(), but resumes tracking a fully written memory. NULL if there is no room. */
struct tracked_buffer *taint_reopen(struct taint_tracker *tracker, uint64_t memory);
/* Whether an access has bytes that are uninitialised or tainted. */
bool taint_has_uninit(struct taint_tracker *tracker, const struct access *access);
/* Stops tracking a memory that is fully written. */
void taint_release_if_written(struct taint_tracker *tracker, struct tracked_buffer *entry);
void taint_follow_transfer(struct taint_tracker *tracker, const struct command *command);
/* Executes a launch to find out what it writes. */
void taint_follow_launch(struct taint_tracker *tracker, const struct command *command);
/* For a launch that cannot be executed: counts everything that it could reach as written. */
void taint_assume_written(struct taint_tracker *tracker, const struct command *command);
void taint_free(struct taint_tracker *tracker);

/*
 * `outputs` come from an execution with zeros in the uninitialised bytes. The result lives as long
 * as the tracker.
 */
const struct partial_write *partial_write_describe(struct taint_tracker *tracker,
						   const struct launch_analysis *analysis,
						   size_t access, const struct byte_source *outputs,
						   bool is_idle);
/* Whether the uninitialised bytes among these states seem to be left so on purpose. */
bool partial_write_is_deliberate(const struct partial_write *partial, const uint8_t *states,
				 uint64_t size);
