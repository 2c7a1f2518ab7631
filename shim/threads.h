/*
 * The shim's own threads. A process whose main() has called pthread_exit() ends with its last
 * thread, and these must not keep it alive: once they are all that is left, one calls exit().
 */
#pragma once

#include <pthread.h>

/* Starts a thread that takes no signals. Returns an errno value. */
int thread_start(pthread_t *thread, void *(*run)(void *), void *context, const char *name);
/* For one of the application's threads. Nothing is looked for until that thread has ended. */
void threads_watch_caller(void);
/* In a forked child. */
void threads_reset_in_child(void);
