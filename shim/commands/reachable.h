/*
 * A kernel can reach any SVM or USM allocation whose address it finds in its arguments or its
 * memory, whether or not the application declared that. These add such allocations to a launch.
 */
#pragma once

#include "shim/commands/command.h"

/* Adds one, unless the launch has it. Returns its access, or SIZE_MAX. */
size_t reachable_add(struct command_object *cmd, struct memory_object *allocation);
/* Adds those that aligned words of `data` point into. */
void reachable_add_pointees(struct command_object *cmd, const void *data, size_t size);
/* Adds all of the context's, for a launch whose memory cannot be looked at beforehand. */
void reachable_assume_all(struct command_object *cmd);
/* Once its inputs have arrived, takes out those again that no pointer in them leads to. */
void reachable_drop_unreached(struct command_object *cmd);
