/* Threads are started on demand, and take tasks from a list of batches. */
#include "lib/util/task_pool.h"

#include <assert.h>

#include "lib/base/base.h"

#define ANY_LANE MAX_POOL_THREADS

/* A child process runs a driver's compiler on the stack of the thread that forked it. */
#define STACK_SIZE MIB(64)

struct task_batch {
	task_function *task;
	void *context;
	size_t count, width;
	/* The lane of all the batch's tasks. With ANY_LANE, each takes the number of its thread. */
	size_t lane;
	size_t started, running;
	struct task_batch *next;
};

static _Thread_local size_t own_thread, own_lane;

size_t task_pool_lane(void)
{
	return own_lane;
}

void task_pool_wait(struct task_pool *pool)
{
	pthread_cond_wait(&pool->changed, &pool->pool_lock);
}

void task_pool_notify(struct task_pool *pool)
{
	pthread_cond_broadcast(&pool->changed);
}

static bool can_start_task(const struct task_batch *batch)
{
	return batch->started < batch->count && batch->running < batch->width;
}

static void run_next_task(struct task_pool *pool, struct task_batch *batch)
{
	size_t lane = own_lane;

	own_lane = batch->lane == ANY_LANE ? own_thread : batch->lane;
	batch->running++;
	batch->task(batch->context, batch->started++);
	batch->running--;
	own_lane = lane;
	task_pool_notify(pool);
}

/* Prefers the oldest batch: tasks come before subtasks, which their caller runs in any case. */
static void run_any_task_or_wait(struct task_pool *pool)
{
	struct task_batch *oldest = NULL;

	for (struct task_batch *batch = pool->batches; batch; batch = batch->next)
		if (can_start_task(batch))
			oldest = batch;
	if (oldest)
		run_next_task(pool, oldest);
	else
		task_pool_wait(pool);
}

static void *thread_main(void *context)
{
	struct task_pool *pool = context;

	pthread_mutex_lock(&pool->pool_lock);
	own_thread = pool->ready_count++;
	task_pool_notify(pool);
	while (!pool->is_closing)
		run_any_task_or_wait(pool);
	pthread_mutex_unlock(&pool->pool_lock);
	return NULL;
}

/*
 * A starting thread may hold malloc's locks, which a fork() would copy. So wait for all to start.
 */
static void start_threads(struct task_pool *pool, size_t thread_count)
{
	pthread_attr_t attributes;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (pool->thread_count < MIN(thread_count, MAX_POOL_THREADS)) {
		if (pthread_create(&pool->threads[pool->thread_count], &attributes, thread_main,
				   pool))
			break;
		pool->thread_count++;
	}
	pthread_attr_destroy(&attributes);
	while (pool->ready_count < pool->thread_count)
		task_pool_wait(pool);
}

static void run_batch(struct task_pool *pool, struct task_batch *batch)
{
	struct task_batch **link = &pool->batches;

	assert(batch->width || !batch->count);
	if (!pool->batches)
		start_threads(pool, batch->width);
	batch->next = pool->batches;
	pool->batches = batch;
	task_pool_notify(pool);
	while (batch->started < batch->count || batch->running)
		if (can_start_task(batch))
			run_next_task(pool, batch);
		else if (batch->lane == ANY_LANE)
			run_any_task_or_wait(pool);
		else
			task_pool_wait(pool);
	while (*link != batch)
		link = &(*link)->next;
	*link = batch->next;
}

void task_pool_run(struct task_pool *pool, size_t count, size_t width, task_function *task,
		   void *context)
{
	assert(!pool->batches);
	run_batch(pool, &(struct task_batch){task, context, count, width, .lane = ANY_LANE});
}

void task_pool_run_subtasks(struct task_pool *pool, size_t count, size_t width, task_function *task,
			    void *context)
{
	run_batch(pool, &(struct task_batch){task, context, count, width, .lane = own_lane});
}

void task_pool_open(struct task_pool *pool)
{
	*pool = (struct task_pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
				   .thread_count = 1, .ready_count = 1};
	pthread_mutex_lock(&pool->pool_lock);
}

void task_pool_close(struct task_pool *pool)
{
	assert(!pool->batches);
	pool->is_closing = true;
	task_pool_notify(pool);
	pthread_mutex_unlock(&pool->pool_lock);
	for (size_t i = 1; i < pool->thread_count; i++)
		pthread_join(pool->threads[i], NULL);
}
