/*
 * Threads that take turns. Only the one that holds the baton runs, and it lets go only while it
 * waits: for a worker, or in task_pool_wait(). So the workers are busy side by side, while the code
 * that drives them needs no other lock, and may fork.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#define MAX_POOL_THREADS 4

struct task_pool {
	pthread_mutex_t pool_lock;
	pthread_cond_t changed;
	/* The first hand is the thread that opened the crew. */
	pthread_t threads[MAX_POOL_THREADS];
	size_t thread_count, ready_count;
	struct task_batch *batches;
	bool is_closing;
};

typedef void task_function(void *context, size_t index);

/* The caller then holds the baton. The crew must not move. */
void task_pool_open(struct task_pool *pool);
/* Processes that the other hands have started die with them. */
void task_pool_close(struct task_pool *pool);

/*
 * Runs task(context, 0) to task(context, count - 1), begun in that order and up to `width` at once.
 * Each hand does them in a lane of its own. Not for use inside a task.
 */
void task_pool_run(struct task_pool *pool, size_t count, size_t width, task_function *task,
		   void *context);
/* Likewise for the parts of one piece of work, which all stay in the caller's lane. */
void task_pool_run_subtasks(struct task_pool *pool, size_t count, size_t width, task_function *task,
			    void *context);
/* That of the calling task, below MAX_POOL_THREADS; 0 outside any. */
size_t task_pool_lane(void);

/* Lets the others run until one of them has news. */
void task_pool_wait(struct task_pool *pool);
void task_pool_notify(struct task_pool *pool);
