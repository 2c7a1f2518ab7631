/* Unshares a thread's table of descriptors with close_range(), or else with unshare(). */
#include "shim/capture/private_fds.h"

#include <fenv.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "lib/base/file.h"
#include "shim/threads.h"

/* The number that Linux 5.9 gave close_range() on every architecture but Alpha. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#define RANGE_UNSHARE 2

/* ThreadSanitizer assumes that a descriptor's number means the same in every thread. */
#ifdef __SANITIZE_THREAD__
#define MAY_UNSHARE false
#else
#define MAY_UNSHARE true
#endif

struct task {
	void (*work)(void *context);
	void *context;
	/* The descriptors below this one stay in the thread's table. */
	int kept;
};

struct file_request {
	const char *path;
	size_t limit, *size;
	struct arena *arena;
	char *data;
};

static struct descriptor first_stderr = {.number = STDERR_FILENO};

__attribute__((constructor)) static void remember_stderr(void)
{
	if (fstat(STDERR_FILENO, &first_stderr.status) < 0)
		first_stderr.number = -1;
}

static void unshare_table(int kept)
{
	/* The thread has also inherited any floating-point traps that the application turned on. */
	fesetenv(FE_DFL_ENV);
	/* Close the inherited copies, or the application's pipes and sockets would stay open. */
	if (MAY_UNSHARE && syscall(SYS_close_range, kept, ~0U, RANGE_UNSHARE) < 0 &&
	    unshare(CLONE_FILES) == 0)
		descriptors_close_from(kept);
}

void private_fds_unshare(void)
{
	unshare_table(0);
}

static void *run_task(void *context)
{
	const struct task *task = context;

	unshare_table(task->kept);
	task->work(task->context);
	return NULL;
}

static void run_and_wait(struct task task)
{
	pthread_t thread;

	if (thread_start(&thread, run_task, &task, "cldiverge-file") == 0)
		pthread_join(thread, NULL);
	else
		task.work(task.context);
}

void private_fds_run(void (*work)(void *context), void *context)
{
	run_and_wait((struct task){work, context, 0});
}

static void read_file(void *context)
{
	struct file_request *request = context;
	struct error ignored;

	request->data =
		file_read(request->path, request->limit, request->size, request->arena, &ignored);
}

char *private_fds_read_file(const char *path, size_t limit, size_t *size, struct arena *arena)
{
	struct file_request request = {path, limit, size, arena, NULL};

	private_fds_run(read_file, &request);
	return request.data;
}

/* Avoids stdio, whose locks and buffers are the application's. This thread blocks SIGPIPE. */
static void write_stderr(void *text)
{
	if (descriptor_is_intact(&first_stderr))
		file_write_all(STDERR_FILENO, text, strlen(text));
}

void private_fds_write_stderr(const char *text)
{
	run_and_wait((struct task){write_stderr, (void *)text, STDERR_FILENO + 1});
}
