/*
 * A healthy process may end without its exit handlers: a forked worker calls _exit(), a launcher
 * calls exec, and a pool ends its idle workers with SIGTERM. Just before each of these,
 * libcldiverge-libc.so asks the process to commit its capture: see journal_commit_for_exit().
 *
 * The request may come from a signal handler or from another process. So a dedicated thread does
 * the work. It is reached through a mailbox: two semaphores in a mapped file, named by the process
 * id, in `record`'s temporary folder. Without `record` there is no such thread.
 */
#pragma once

#include <sys/types.h>

#include "lib/base/base.h"

/* Starts the thread that serves requests. A forked child that records calls this again. */
void exit_commit_start(void);

/* Commits the capture of a process, if it has one. Waits for a limited time, and keeps errno. */
EXPORT void clCommitCaptureCLDIVERGE(pid_t pid);
