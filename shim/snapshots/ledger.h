/*
 * What the capture knows of each memory object's bytes. A launch that directly follows another on
 * the same memory needs no snapshot before it, and a light capture leaves out the chunks that a
 * replay will have made by then.
 */
#pragma once

#include "shim/commands/operation.h"

struct ledger {
	/* The command that last entered chunks, and if it was a launch that ended, its result. */
	uint64_t command;
	struct content result;
	/* For each chunk, a digest whose bytes are in the capture or follow from it; or none. */
	struct digest chunks[];
};

/* Sets the standing of each target. The tracking lock is held for these two. */
void ledger_appraise(struct operation *op);
/* Takes note of an operation that has its id and its manner. */
void ledger_admit(struct operation *op);

/* Something unseen may have changed any memory, just now. */
void ledger_distrust(void);
/* A replay will not get from the launches so far to the next: one is missing from the capture. */
void ledger_forget(void);

/* For the operation alone until it is put back. May be NULL, as for a part of an object. */
struct ledger *ledger_take(const struct operation *op, const struct target *target);
/* Accepts NULL. `result` is unknown unless these are the bytes that a launch left. */
void ledger_put(const struct operation *op, const struct target *target, struct ledger *ledger,
		struct content result);
/* The bytes of a target that stands untouched; unknown if their launch was not recorded. */
struct content ledger_recall(const struct operation *op, const struct target *target);
/* For a copy that is complete. */
void ledger_copy(const struct operation *op);
