/*
 * Threads that take turns under one lock, like coroutines.
 *
 * Only the thread that holds `pool_lock` runs. It releases the lock only to wait: for a child
 * process, or in task_pool_wait(). So several child processes are busy in parallel, while the code
 * that drives them needs no other lock and may fork. Shared state can change across any such wait.
 *
 * Each task has a lane: a small number that no other task from task_pool_run() has at the same
 * time. Callers use it as an index for what a task needs to itself, such as a deadline or a log
 * file.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define MAX_POOL_THREADS 4

struct task_pool {
	pthread_mutex_t pool_lock;
	pthread_cond_t changed;
	/* Entry 0 is unused: it stands for the thread that opened the pool. */
	pthread_t threads[MAX_POOL_THREADS];
	size_t thread_count, ready_count;
	/* The calls of task_pool_run() and task_pool_run_subtasks() in progress, newest first. */
	struct task_batch *batches;
	bool is_closing;
};

typedef void task_function(void *context, size_t index);

/* The caller holds the lock from here on. The pool must not be moved in memory. */
void task_pool_open(struct task_pool *pool);
/* Ends the pool's threads. The child processes that those threads started die with them. */
void task_pool_close(struct task_pool *pool);

/*
 * Runs task(context, 0) to task(context, count - 1), and returns when all are done. The tasks start
 * in that order, and up to `width` are in progress at once. Must not be called inside a task.
 */
void task_pool_run(struct task_pool *pool, size_t count, size_t width, task_function *task,
		   void *context);
/* The same, but allowed inside a task. All the subtasks share the caller's lane. */
void task_pool_run_subtasks(struct task_pool *pool, size_t count, size_t width, task_function *task,
			    void *context);
/* The lane of the calling task, which is below MAX_POOL_THREADS. 0 outside any task. */
size_t task_pool_lane(void);

/* Releases the lock until another thread calls task_pool_notify() or finishes a task. */
void task_pool_wait(struct task_pool *pool);
void task_pool_notify(struct task_pool *pool);
