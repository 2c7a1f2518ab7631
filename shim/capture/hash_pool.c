/* The helper threads start on first use, and work on one batch of tasks at a time. */
#include "shim/capture/hash_pool.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "lib/base/base.h"
#include "shim/threads.h"

#define MAX_HELPERS 5
/* A thread claims this many indices at a time. */
#define TASKS_PER_CLAIM 4
/* Fewer tasks than this are not worth waking the helpers for. */
#define MIN_SHARED_TASKS 32

struct task_batch {
	hash_pool_task *task;
	void *context;
	size_t count;
	atomic_size_t next;
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t posted, helpers_done;
	struct task_batch *batch;
	unsigned serial, working;
	bool has_helpers, is_busy;
} pool;

static void run_tasks(struct task_batch *batch)
{
	for (size_t first;
	     (first = atomic_fetch_add(&batch->next, TASKS_PER_CLAIM)) < batch->count;)
		for (size_t i = first; i < MIN(first + TASKS_PER_CLAIM, batch->count); i++)
			batch->task(batch->context, i);
}

static void *run_helper(void *unused)
{
	pthread_mutex_lock(&pool.mutex);
	for (unsigned seen = 0;;) {
		while (!pool.batch || seen == pool.serial)
			pthread_cond_wait(&pool.posted, &pool.mutex);

		struct task_batch *batch = pool.batch;
		seen = pool.serial;
		pool.working++;
		pthread_mutex_unlock(&pool.mutex);
		run_tasks(batch);
		pthread_mutex_lock(&pool.mutex);
		if (!--pool.working)
			pthread_cond_signal(&pool.helpers_done);
	}
	return unused;
}

static void start_helpers(void)
{
	cpu_set_t cpus;
	int helpers = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) - 1 : 0;
	pthread_t thread;

	pool.has_helpers = true;
	for (int i = 0; i < MIN(helpers, MAX_HELPERS); i++)
		if (thread_start(&thread, run_helper, NULL, "cldiverge-hash") == 0)
			pthread_detach(thread);
}

static bool post_batch(struct task_batch *batch)
{
	pthread_mutex_lock(&pool.mutex);
	bool is_free = !pool.is_busy;
	if (is_free) {
		if (!pool.has_helpers)
			start_helpers();
		pool.is_busy = true;
		pool.batch = batch;
		pool.serial++;
		pthread_cond_broadcast(&pool.posted);
	}
	pthread_mutex_unlock(&pool.mutex);
	return is_free;
}

void hash_pool_run(hash_pool_task *task, void *context, size_t count)
{
	struct task_batch batch = {task, context, count, 0};
	bool is_shared = count >= MIN_SHARED_TASKS && post_batch(&batch);

	run_tasks(&batch);
	if (!is_shared)
		return;
	pthread_mutex_lock(&pool.mutex);
	pool.batch = NULL;
	while (pool.working)
		pthread_cond_wait(&pool.helpers_done, &pool.mutex);
	pool.is_busy = false;
	pthread_mutex_unlock(&pool.mutex);
}

void hash_pool_reset_in_child(void)
{
	memset(&pool, 0, sizeof pool);
}
