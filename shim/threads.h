/*
 * Starts the shim's own threads. A process whose main() has called pthread_exit() ends with its
 * last thread, and the shim's threads must not keep the process alive. So once only they are left,
 * the shim calls exit().
 */
#pragma once

#include <pthread.h>

/* Starts a thread that blocks all signals but faults. Returns 0 or an errno value. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *context, const char *name);
/*
 * Call on a thread of the application's. When that thread ends, the check described above starts.
 */
void threads_watch_caller(void);
void threads_reset_in_child(void);
