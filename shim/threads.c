/* Counts the shim's threads, and compares the count with /proc/self/task. */
#include "shim/threads.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"

#define POLL_INTERVAL (100 * NS_PER_MS)

struct thread_entry {
	void *(*run)(void *);
	void *context;
};

/* A thread that is starting or ending is not counted, and so is taken for the application's. */
static pthread_mutex_t count_mutex = PTHREAD_MUTEX_INITIALIZER;
static nlink_t own_count;

static void *run_counted(void *context)
{
	struct thread_entry start = *(struct thread_entry *)context;

	free(context);
	pthread_mutex_lock(&count_mutex);
	own_count++;
	pthread_mutex_unlock(&count_mutex);
	start.run(start.context);
	pthread_mutex_lock(&count_mutex);
	own_count--;
	pthread_mutex_unlock(&count_mutex);
	return NULL;
}

int thread_start(pthread_t *thread, void *(*run)(void *), void *context, const char *name)
{
	struct thread_entry *start = malloc(sizeof *start);
	sigset_t all, before;

	if (!start)
		return ENOMEM;
	*start = (struct thread_entry){run, context};
	/* The application's callbacks may run on the new thread, and may rely on fault handlers. */
	sigfillset(&all);
	sigdelset(&all, SIGSEGV);
	sigdelset(&all, SIGBUS);
	sigdelset(&all, SIGFPE);
	sigdelset(&all, SIGILL);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	int error_number = pthread_create(thread, NULL, run_counted, start);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (error_number)
		free(start);
	else
		pthread_setname_np(*thread, name);
	return error_number;
}

/* Opens no descriptor, since this thread shares the application's table. */
static bool are_only_own_threads_left(void)
{
	struct stat tasks;
	char first;

	/* This link disappears when the main thread ends. That thread stays listed as a zombie. */
	if (readlink("/proc/self/exe", &first, 1) >= 0 || errno != ENOENT)
		return false;
	pthread_mutex_lock(&count_mutex);
	/* The folder has two links of its own, one for the zombie and one for each live thread. */
	bool are_alone = stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == own_count + 3;
	pthread_mutex_unlock(&count_mutex);
	return are_alone;
}

static void *exit_when_alone(void *unused)
{
	struct timespec interval = clock_timespec(POLL_INTERVAL);

	(void)unused;
	while (!are_only_own_threads_left())
		nanosleep(&interval, NULL);
	exit(0);
}

static void on_thread_end(void *unused)
{
	pthread_t thread;

	(void)unused;
	if (thread_start(&thread, exit_when_alone, NULL, "cldiverge-last") == 0)
		pthread_detach(thread);
}

void threads_watch_caller(void)
{
	static pthread_key_t key;
	static bool has_key;

	has_key = has_key || pthread_key_create(&key, on_thread_end) == 0;
	if (has_key)
		pthread_setspecific(key, &key);
}

void threads_reset_in_child(void)
{
	count_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	own_count = 0;
}
