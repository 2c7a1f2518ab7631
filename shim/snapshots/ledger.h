/*
 * What the capture knows of each memory object's bytes. A light capture leaves out the chunks that
 * a replay will have made by then, and a launch that finds only such chunks can run ahead.
 *
 * A launch's inputs are never taken from the launch before it without a look: a write can reach the
 * driver without passing the shim.
 */
#pragma once

#include "shim/commands/operation.h"

struct ledger {
	/* The command that last entered chunks. */
	uint64_t command;
	/* For each chunk, a digest whose bytes are in the capture or follow from it; or none. */
	struct digest chunks[];
};

/* Sets `follows_launch` and `since` of each target. The tracking lock is held for these two. */
void ledger_appraise(struct operation *op);
/* Takes note of an operation that has its id and its manner. */
void ledger_admit(struct operation *op);

/* Something unseen may have changed any memory, just now. */
void ledger_distrust(void);
/* A replay will not get from the launches so far to the next: one is missing from the capture. */
void ledger_forget(void);

/* For the operation alone until it is put back. May be NULL, as for a part of an object. */
struct ledger *ledger_take(const struct operation *op, const struct target *target);
/* Accepts NULL. */
void ledger_put(const struct operation *op, const struct target *target, struct ledger *ledger);
/* For a copy that is complete. */
void ledger_copy(const struct operation *op);
