#pragma once

#include <sys/types.h>

/* Before a process ends without its exit handlers. Safe in a signal handler and after vfork(). */
void commit_capture(pid_t pid);
