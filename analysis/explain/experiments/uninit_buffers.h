/*
 * Taint tracking over the whole run: which bytes of each buffer are uninitialised, and which were
 * computed from such bytes.
 */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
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

/* A launch whose result depends on uninitialised bytes. */
struct uninit_use {
	uint64_t launch, access;
	/*
	 * The first range of uninitialised bytes in the access; and how many bytes of the result
	 * depend on them.
	 */
	uint64_t from, to, tainted;
	bool has_more;
	/* A sentence on why this use matters; NULL as long as it does not. */
	const char *consequence;
	bool is_guess;
};

/* A number from a launch's arguments or outputs that may say how much it meant to write. */
struct length_hint {
	enum length_kind {
		/* The amount written, wherever it lies in the buffer. */
		LENGTH_OF_ALL,
		/* As LENGTH_OF_ALL, or a list's number of records. The launch counted this. */
		LENGTH_OF_COUNTER,
		/*
		 * The length of one range at the buffer's start; and of one that follows the number
		 * itself.
		 */
		LENGTH_OF_LIST,
		LENGTH_OF_HEADED_LIST,
		/* A scalar argument: the length of one range at the start, or of each row. */
		LENGTH_OF_EXTENT,
	} what;
	uint64_t value;
};

/* The last launch that wrote part of a buffer, and left part of it uninitialised. */
struct partial_write {
	uint64_t launch, access;
	/* The sizes of the argument's elements, and of the numbers in them. */
	uint64_t element_size, value_size;
	/* The range's size along its first dimension, and whether it has more dimensions. */
	uint64_t range_width;
	bool has_rows;
	/* The range has spare work-items, which the kernel keeps from accessing the buffer. */
	bool is_guarded;
	struct length_hint *numbers;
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
	uint64_t uninit, size, first;
};

struct taint_tracker {
	struct explainer *explainer;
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

/* Describes the first argument that lies in an access. Returns false if there is none. */
bool first_argument_in_access(const struct launch_analysis *analysis, size_t access,
			      struct typed_arg *typed_arg);
/*
 * `outputs` come from an execution with zeros in the uninitialised bytes. The result lives as long
 * as the tracker.
 */
const struct partial_write *partial_write_describe(struct taint_tracker *tracker,
						   const struct launch_analysis *analysis,
						   size_t access,
						   const struct byte_source *outputs);
/* Whether the uninitialised bytes among these states seem to be left so on purpose. */
bool partial_write_is_deliberate(const struct partial_write *partial, const uint8_t *states,
				 uint64_t size);
