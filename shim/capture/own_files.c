#include "shim/capture/own_files.h"

#include <fenv.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "lib/base/file.h"
#include "shim/threads.h"

/* As in Linux 5.9, on every architecture but Alpha. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif
#define RANGE_UNSHARE 2

/* ThreadSanitizer supposes that a descriptor's number means the same in every thread. */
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

struct reading {
	const char *path;
	size_t limit, *size;
	struct arena *arena;
	char *data;
};

static struct descriptor first_stderr = {.number = STDERR_FILENO};

__attribute__((constructor)) static void note_stderr(void)
{
	if (fstat(STDERR_FILENO, &first_stderr.status) < 0)
		first_stderr.number = -1;
}

static void unshare_table(int kept)
{
	/* The application may also have asked for floating-point traps. */
	fesetenv(FE_DFL_ENV);
	/* Copies that stayed open would keep the application's pipes and sockets from ending. */
	if (MAY_UNSHARE && syscall(SYS_close_range, kept, ~0U, RANGE_UNSHARE) < 0 &&
	    unshare(CLONE_FILES) == 0)
		descriptors_close_from(kept);
}

void own_files_begin(void)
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

void own_files_run(void (*work)(void *context), void *context)
{
	run_and_wait((struct task){work, context, 0});
}

static void read_file(void *context)
{
	struct reading *reading = context;
	struct error ignored;

	reading->data =
		file_read(reading->path, reading->limit, reading->size, reading->arena, &ignored);
}

char *own_files_read(const char *path, size_t limit, size_t *size, struct arena *arena)
{
	struct reading reading = {path, limit, size, arena, NULL};

	own_files_run(read_file, &reading);
	return reading.data;
}

/* Not through stdio, whose locks and buffers are the application's. SIGPIPE is blocked here. */
static void write_stderr(void *text)
{
	if (descriptor_is_intact(&first_stderr))
		file_write_all(STDERR_FILENO, text, strlen(text));
}

void own_files_write_stderr(const char *text)
{
	run_and_wait((struct task){write_stderr, (void *)text, STDERR_FILENO + 1});
}
