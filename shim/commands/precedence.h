/*
 * Which operations in flight a new one is queued behind, where it does not wait for them. The
 * tracking lock is held for all of these, and `pending` is the list of them in order of id.
 *
 * The search goes backwards, and ends as soon as the older operations cannot matter. Otherwise a
 * backlog behind a user event would take quadratic time.
 */
#pragma once

#include "shim/commands/command.h"

extern const char doubt_of_overlap[];

/* Whether one may write what the other uses. */
bool commands_conflict(const struct command_object *a, const struct command_object *b);
/* For one that the application has made `cmd` wait for: has `cmd` wait for its reads too. */
void precedence_follow_awaited(struct command_object *cmd, struct command_object *other);
/*
 * Comes after those calls. Fills op->after, or failing that marks the operation as unordered or in
 * doubt. `all_accesses_are_known` says that the others use no memory beside their targets.
 */
void precedence_order(struct command_object *cmd, struct command_object *pending,
		      bool all_accesses_are_known);
/* For two that no gate holds back any more: casts doubt on them if they may now overlap. */
void precedence_check_released(struct command_object *a, struct command_object *b);
