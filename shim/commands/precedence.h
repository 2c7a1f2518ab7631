/*
 * Which operations in flight a new one is queued behind, where it does not wait for them. The
 * tracking lock is held for all of these, and `flights` is the list of them in order of id.
 */
#pragma once

#include "shim/commands/operation.h"

extern const char doubt_of_overlap[];

/* Whether one may write what the other uses. */
bool share_memory(const struct operation *a, const struct operation *b);
/* Fills op->after, or failing that marks the operation as unordered or in doubt. */
void precedence_settle(struct operation *op, struct operation *flights);
/* After a gate has opened: casts doubt on those that may now run at the same time. */
void precedence_review(struct operation *flights);
