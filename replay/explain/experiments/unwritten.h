/* Which bytes of a buffer nothing has written yet, followed through the run. */
#pragma once

#include "replay/common/hash.h"
#include "replay/explain/inquiry.h"

/* The state of a byte. */
enum {
	BYTE_UNWRITTEN,
	BYTE_WRITTEN,
	/* Plus the index of a leak: computed from unwritten bytes. */
	BYTE_TAINTED,
};

#define MOST_LEAKS (UINT8_MAX - BYTE_TAINTED)
#define MOST_NUMBERS 32

/* A launch whose result depends on unwritten bytes. */
struct leak {
	uint64_t launch, access;
	/* The first stretch of unwritten bytes in that access; and how many results depend on it.
	 */
	uint64_t from, to, tainted;
	/* What makes it matter, as a sentence; NULL while nothing does. */
	const char *consequence;
	bool is_guess;
};

/* The last launch that wrote a part of a buffer and left a part unwritten. */
struct author {
	uint64_t launch, access;
	/* Of the argument's elements, and of the numbers in them. */
	uint64_t element_size, value_size;
	/* What may state how much it wrote: counts that it made, then the values that it was given.
	 */
	uint64_t numbers[MOST_NUMBERS];
	size_t made_count, number_count;
};

struct ledger_entry {
	uint64_t memory, size;
	/* One for each byte; NULL once all are written, or if the memory is not followed. */
	uint8_t *states;
	const struct author *author;
	UT_hash_handle hh;
};

/* A host's read of results that were never written. */
struct omission {
	const struct author *author;
	uint64_t unwritten, size, first;
};

struct ledger {
	struct study *study;
	struct ledger_entry *entries;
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
