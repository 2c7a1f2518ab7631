/* Sets up the environment so that the command loads the shim, however it reaches OpenCL. */
#pragma once

#include "lib/base/arena.h"
#include "lib/base/error.h"

/* `scratch` is a private directory that lasts as long as the command. */
int preload_prepare(char **command, const char *scratch, struct arena *arena, struct error *err);
/* Has the shim restore a variable in programs that are started with a cleared environment. */
void preload_keep(const char *variable, const char *value);
