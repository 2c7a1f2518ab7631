/* Which bytes of a buffer nothing has written yet, followed through the run. */
#pragma once

#include "analysis/explain/inquiry.h"
#include "analysis/order/reads.h"
#include "lib/util/map.h"

/* The state of a byte. */
enum {
	BYTE_UNWRITTEN,
	BYTE_WRITTEN,
	/* Plus the index of a leak: computed from unwritten bytes. */
	BYTE_TAINTED,
};

#define MOST_LEAKS (UINT8_MAX - BYTE_TAINTED)

/* A launch whose result depends on unwritten bytes. */
struct leak {
	uint64_t launch, access;
	/* The first stretch of unwritten bytes there; and how many results depend on it. */
	uint64_t from, to, tainted;
	bool has_more;
	/* What makes it matter, as a sentence; NULL while nothing does. */
	const char *consequence;
	bool is_guess;
};

/* A number of a launch that may say how much it wrote. */
struct stated_number {
	enum measure_of {
		/* Wherever it lies. */
		MEASURE_OF_ALL,
		/* Likewise, or the records of a list; the launch itself has counted them. */
		MEASURE_OF_COUNTER,
		/* One stretch from the start; and one that follows the number itself. */
		MEASURE_OF_LIST,
		MEASURE_OF_HEADED_LIST,
		/* One stretch from the start, or each of several; a scalar argument says so. */
		MEASURE_OF_EXTENT,
	} what;
	uint64_t value;
};

/* The last launch that wrote a part of a buffer and left a part unwritten. */
struct author {
	uint64_t launch, access;
	/* Of the argument's elements, and of the numbers in them. */
	uint64_t element_size, value_size;
	/* The first dimension of the range; whether there are more. */
	uint64_t range_width;
	bool has_rows;
	/* The range has work-items to spare, which the kernel keeps from the buffer. */
	bool is_guarded;
	struct stated_number *numbers;
	size_t number_count;
};

struct ledger_entry {
	uint64_t size;
	/* One for each byte; NULL once all are written, or if the memory is not followed. */
	uint8_t *states;
	/* With `states`: the bits of a tainted byte that are written, as in a bit field. */
	uint8_t *sound;
	const struct author *author;
};

/* A host's read of results that were never written. */
struct omission {
	const struct author *author;
	uint64_t unwritten, size, first;
};

struct ledger {
	struct study *study;
	/* Entries by memory; and by kernel, how often it was run. */
	struct map entries, runs;
	struct reads reads;
	uint64_t bytes_followed;
	struct leak leaks[MOST_LEAKS];
	size_t leak_count;
	struct omission *omissions;
	size_t omission_count;
	struct arena arena;
};

/* NULL if all of the memory counts as written. */
struct ledger_entry *ledger_find(struct ledger *ledger, uint64_t memory);
/* The same, but takes up again a memory that is written. NULL if there is no room for that. */
struct ledger_entry *ledger_reopen(struct ledger *ledger, uint64_t memory);
/* Whether an access of a launch has bytes that are unwritten or tainted. */
bool ledger_is_open(struct ledger *ledger, const struct access *access);
/* Stops following memory that is written all over. */
void ledger_tidy(struct ledger *ledger, struct ledger_entry *entry);
void ledger_follow_transfer(struct ledger *ledger, const struct command *command);
/* Finds out by running it what a launch writes. */
void ledger_follow_launch(struct ledger *ledger, const struct command *command);
/* Takes all that a launch could reach for written, where it cannot be run. */
void ledger_assume_launch(struct ledger *ledger, const struct command *command);
void ledger_free(struct ledger *ledger);

/* That of the first argument which lies in an access; false if there is none. */
bool unwritten_subject(struct inquiry *inquiry, size_t access, struct subject *subject);
/* `outputs` are the launch's, with zeros in what was unwritten. It lasts as long as the ledger. */
const struct author *author_describe(struct ledger *ledger, struct inquiry *inquiry, size_t access,
				     const struct byte_source *outputs);
/* Whether bytes in these states were left unwritten by design. */
bool author_meant_it(const struct author *author, const uint8_t *states, uint64_t size);
