/* The environment, MPI rank and working directory of the calling process. */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

/*
 * Saves a copy of the environment. From then on process_variable() also finds variables that the
 * application has removed.
 */
void process_remember_environment(void);
/* As getenv(), but falls back on the saved environment. */
const char *process_variable(const char *name);
/* Whether the initial environment of process `pid` has an entry that begins with `prefix`. */
bool process_started_with_variable(uint64_t pid, const char *prefix);
/* The rank given by an MPI launcher or by Slurm, or -1. */
int64_t process_rank(void);
/* The working directory, normalized; "/" if it is gone. NULL when memory runs out. */
const char *process_directory(struct arena *arena);
