/*
 * A kernel can reach any SVM or USM allocation whose address it finds in its arguments or its
 * memory, whether or not the application declared that. These add such allocations to a launch.
 */
#pragma once

#include "shim/commands/operation.h"

/* Adds one, unless the launch has it. Returns its access, or SIZE_MAX. */
size_t pointers_add(struct operation *op, struct memory_object *allocation);
/* Adds those that aligned words of `data` point into. */
void pointers_follow(struct operation *op, const void *data, size_t size);
/* Adds all of the context's, for a launch whose memory cannot be looked at beforehand. */
void pointers_assume_all(struct operation *op);
/* Once its inputs have arrived, takes out those again that no pointer in them leads to. */
void pointers_drop_unreached(struct operation *op);
