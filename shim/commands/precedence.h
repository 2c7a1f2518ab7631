/*
 * Which operations in flight a new one is queued behind, where it does not wait for them. The
 * tracking lock is held for all of these, and `flights` is the list of them in order of id.
 *
 * The search goes backwards, and ends as soon as the older operations cannot matter. Otherwise a
 * backlog behind a user event would take quadratic time.
 */
#pragma once

#include "shim/commands/operation.h"

extern const char doubt_of_overlap[];

/* Whether one may write what the other uses. */
bool share_memory(const struct operation *a, const struct operation *b);
/* For one that the application has made `op` wait for: has `op` wait for its reads too. */
void precedence_await(struct operation *op, struct operation *other);
/*
 * Comes after those calls. Fills op->after, or failing that marks the operation as unordered or in
 * doubt. `all_are_known` says that the others use no memory beside their targets.
 */
void precedence_settle(struct operation *op, struct operation *flights, bool all_are_known);
/* For two that no gate holds back any more: casts doubt on them if they may now overlap. */
void precedence_review(struct operation *a, struct operation *b);
