/* Which bytes of a buffer nothing has written yet, followed through the run. */
#pragma once

#include "analysis/explain/launch_analysis.h"
#include "analysis/order/read_analysis.h"
#include "lib/util/map.h"

/* The state of a byte. */
enum {
	BYTE_UNINIT,
	BYTE_WRITTEN,
	/* Plus the index of a leak: computed from unwritten bytes. */
	BYTE_TAINTED,
};

#define MAX_UNINIT_USES (UINT8_MAX - BYTE_TAINTED)

/* A launch whose result depends on unwritten bytes. */
struct uninit_use {
	uint64_t launch, access;
	/* The first stretch of unwritten bytes there; and how many results depend on it. */
	uint64_t from, to, tainted;
	bool has_more;
	/* What makes it matter, as a sentence; NULL while nothing does. */
	const char *consequence;
	bool is_guess;
};

/* A number of a launch that may say how much it wrote. */
struct length_hint {
	enum length_kind {
		/* Wherever it lies. */
		LENGTH_OF_ALL,
		/* Likewise, or the records of a list; the launch itself has counted them. */
		LENGTH_OF_COUNTER,
		/* One stretch from the start; and one that follows the number itself. */
		LENGTH_OF_LIST,
		LENGTH_OF_HEADED_LIST,
		/* One stretch from the start, or each of several; a scalar argument says so. */
		LENGTH_OF_EXTENT,
	} what;
	uint64_t value;
};

/* The last launch that wrote a part of a buffer and left a part unwritten. */
struct partial_write {
	uint64_t launch, access;
	/* Of the argument's elements, and of the numbers in them. */
	uint64_t element_size, value_size;
	/* The first dimension of the range; whether there are more. */
	uint64_t range_width;
	bool has_rows;
	/* The range has work-items to spare, which the kernel keeps from the buffer. */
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
	/* Entries by memory; and by kernel, how often it was run. */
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
/* The same, but takes up again a memory that is written. NULL if there is no room for that. */
struct tracked_buffer *taint_reopen(struct taint_tracker *tracker, uint64_t memory);
/* Whether an access of a launch has bytes that are unwritten or tainted. */
bool taint_has_uninit(struct taint_tracker *tracker, const struct access *access);
/* Stops following memory that is written all over. */
void taint_release_if_written(struct taint_tracker *tracker, struct tracked_buffer *entry);
void taint_follow_transfer(struct taint_tracker *tracker, const struct command *command);
/* Finds out by running it what a launch writes. */
void taint_follow_launch(struct taint_tracker *tracker, const struct command *command);
/* Takes all that a launch could reach for written, where it cannot be run. */
void taint_assume_written(struct taint_tracker *tracker, const struct command *command);
void taint_free(struct taint_tracker *tracker);

/* That of the first argument which lies in an access; false if there is none. */
bool first_argument_in_access(struct launch_analysis *analysis, size_t access,
			      struct typed_arg *typed_arg);
/* `outputs` are the launch's, with zeros in what was unwritten. It lasts as long as the ledger. */
const struct partial_write *partial_write_describe(struct taint_tracker *tracker,
						   struct launch_analysis *analysis, size_t access,
						   const struct byte_source *outputs);
/* Whether bytes in these states were left unwritten by design. */
bool partial_write_is_deliberate(const struct partial_write *partial, const uint8_t *states,
				 uint64_t size);
