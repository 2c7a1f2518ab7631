#include "shim/capture/crew.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "lib/base/macro.h"
#include "shim/threads.h"

#define MOST_HELPERS 5
/* So many indices are taken at a time, and it takes so many to be worth waking anybody. */
#define SHARE 4
#define WORTH_SHARING 32

struct job {
	crew_task *task;
	void *context;
	size_t count;
	atomic_size_t next;
};

static struct {
	pthread_mutex_t mutex;
	pthread_cond_t posted, left;
	struct job *job;
	unsigned serial, working;
	bool is_hired, is_taken;
} crew;

static void work(struct job *job)
{
	for (size_t first; (first = atomic_fetch_add(&job->next, SHARE)) < job->count;)
		for (size_t i = first; i < MIN(first + SHARE, job->count); i++)
			job->task(job->context, i);
}

static void *run_helper(void *unused)
{
	pthread_mutex_lock(&crew.mutex);
	for (unsigned seen = 0;;) {
		while (!crew.job || seen == crew.serial)
			pthread_cond_wait(&crew.posted, &crew.mutex);

		struct job *job = crew.job;
		seen = crew.serial;
		crew.working++;
		pthread_mutex_unlock(&crew.mutex);
		work(job);
		pthread_mutex_lock(&crew.mutex);
		if (!--crew.working)
			pthread_cond_signal(&crew.left);
	}
	return unused;
}

static void hire(void)
{
	cpu_set_t cpus;
	int helpers = sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) - 1 : 0;
	pthread_t thread;

	crew.is_hired = true;
	for (int i = 0; i < MIN(helpers, MOST_HELPERS); i++)
		if (thread_start(&thread, run_helper, NULL, "cldiverge-hash") == 0)
			pthread_detach(thread);
}

static bool post(struct job *job)
{
	pthread_mutex_lock(&crew.mutex);
	bool is_free = !crew.is_taken;
	if (is_free) {
		if (!crew.is_hired)
			hire();
		crew.is_taken = true;
		crew.job = job;
		crew.serial++;
		pthread_cond_broadcast(&crew.posted);
	}
	pthread_mutex_unlock(&crew.mutex);
	return is_free;
}

void crew_run(crew_task *task, void *context, size_t count)
{
	struct job job = {task, context, count, 0};
	bool is_shared = count >= WORTH_SHARING && post(&job);

	work(&job);
	if (!is_shared)
		return;
	pthread_mutex_lock(&crew.mutex);
	crew.job = NULL;
	while (crew.working)
		pthread_cond_wait(&crew.left, &crew.mutex);
	crew.is_taken = false;
	pthread_mutex_unlock(&crew.mutex);
}

void crew_forget(void)
{
	memset(&crew, 0, sizeof crew);
}
