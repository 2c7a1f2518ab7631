/*
 * Decides which pending commands a new command is queued behind, where the shim does not wait for
 * them. All these functions need the tracking lock.
 *
 * The search goes from the newest pending command backwards, and ends as soon as the older ones
 * cannot matter. Otherwise a backlog behind a user event would take quadratic time.
 */
#pragma once

#include "shim/commands/command.h"

extern const char doubt_of_overlap[];

/* Whether one of the commands may write memory that the other uses. */
bool commands_conflict(const struct command_object *a, const struct command_object *b);
/*
 * `other` is in the wait list of `cmd`. Makes `cmd` wait for the shim's reads behind `other` too.
 */
void precedence_follow_awaited(struct command_object *cmd, struct command_object *other);
/*
 * Call after precedence_follow_awaited(). Adds to cmd->predecessors; where that could deadlock,
 * marks `cmd` as unordered or gives it a doubt. `pending` is the list in order of id.
 * `all_accesses_are_known` says that its commands use no memory beside their accesses.
 */
void precedence_order(struct command_object *cmd, struct command_object *pending,
		      bool all_accesses_are_known);
/* For two commands that no gate blocks any more: gives both a doubt if they may now overlap. */
void precedence_check_released(struct command_object *a, struct command_object *b);
