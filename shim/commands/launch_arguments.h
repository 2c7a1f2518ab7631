/* Turns what is set on a kernel into a launch's arguments, and the memory that those reach. */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* Skips the launch if one of them cannot be recorded. */
void launch_arguments_add(struct command_object *cmd, struct kernel_object *kernel);
