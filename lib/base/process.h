/* The calling process, as a capture describes it. */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

/*
 * Fills in the tool's version, the command line, place and time, and those environment variables
 * that steer OpenCL loaders, drivers and tools. False when memory runs out.
 */
bool describe_process(struct run *run, struct arena *arena);
/*
 * Keeps a copy of the environment. From then on process_variable() also finds the variables that
 * the application has removed.
 */
void process_remember_environment(void);
/* As getenv(). */
const char *process_variable(const char *name);
/* Whether the environment that another process started with has an entry that begins thus. */
bool process_started_with_variable(uint64_t pid, const char *prefix);
/* The rank given by an MPI launcher or by Slurm, or -1. */
int64_t process_rank(void);
/* The working directory, normalized; "/" if it is gone. NULL when memory runs out. */
const char *process_directory(struct arena *arena);
/* A variable of a recorded run, or NULL. */
const char *run_variable(const struct run *run, const char *name);
