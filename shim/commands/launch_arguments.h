/* Turns the arguments that are set on a kernel into a launch's arguments and accesses. */
#pragma once

#include "shim/commands/command.h"
#include "shim/objects/kernel.h"

/* Skips the launch if an argument cannot be recorded. */
void launch_arguments_add(struct command_object *cmd, struct kernel_object *kernel);
