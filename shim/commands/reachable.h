/*
 * A kernel can reach any SVM or USM allocation whose address it finds in its arguments or its
 * memory, whether or not the application declared that. These functions add such allocations to a
 * launch's accesses.
 */
#pragma once

#include "shim/commands/command.h"

/* Adds an allocation, unless the launch has it. Returns the index of its access, or SIZE_MAX. */
size_t reachable_add(struct command_object *cmd, struct memory_object *allocation);
/* Adds the allocations that aligned words of `data` point into. */
void reachable_add_pointees(struct command_object *cmd, const void *data, size_t size);
/* Adds all of the context's allocations, for a deferred launch, whose inputs cannot be read yet. */
void reachable_assume_all(struct command_object *cmd);
/* Once those inputs have arrived, removes the assumed allocations that no pointer leads to. */
void reachable_drop_unreached(struct command_object *cmd);
