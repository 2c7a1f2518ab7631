/*
 * A healthy process may end without its exit handlers: a forked worker calls _exit(), a launcher
 * calls exec, and a pool ends its idle workers with SIGTERM. Just before each of these,
 * libcldiverge-libc.so asks the process to settle its capture: see journal_commit_for_exit().
 *
 * The request may come from a signal handler or from another process. So a thread of the shim's
 * does the work, and is reached through two semaphores in a file, named by the process id, in
 * `record`'s temporary folder. Without `record` there is no such thread.
 */
#pragma once

#include <sys/types.h>

#include "lib/base/base.h"

/* Starts that thread. A forked child that records calls this again. */
void exit_commit_start(void);

/* Settles the capture of a process, if it has one. Waits only for a while, and keeps errno. */
EXPORT void clCommitCaptureCLDIVERGE(pid_t pid);
