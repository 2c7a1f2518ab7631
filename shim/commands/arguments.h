/* Turns what is set on a kernel into a launch's arguments, and the memory that those reach. */
#pragma once

#include "shim/commands/operation.h"
#include "shim/objects/kernel.h"

/* Skips the launch if one of them cannot be recorded. */
void arguments_add(struct operation *op, struct kernel_object *kernel);
