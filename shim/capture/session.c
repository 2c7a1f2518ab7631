/* The session's start, its end at exit, and the handlers for fork(). */
#include "shim/capture/session.h"

#include <errno.h>
#include <fnmatch.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/driver/describe.h"
#include "shim/capture/capture_file.h"
#include "shim/capture/exit_commit.h"
#include "shim/capture/hash_pool.h"
#include "shim/capture/journal.h"
#include "shim/capture/private_fds.h"
#include "shim/commands/callbacks.h"
#include "shim/commands/pending.h"
#include "shim/commands/upload_watch.h"
#include "shim/failures/failures.h"
#include "shim/intercept/other_tools.h"
#include "shim/objects/object.h"
#include "shim/threads.h"

static struct {
	pthread_mutex_t starting;
	atomic_bool started, has_message, has_unprinted_message;
	char message[sizeof(struct error) + 64];
	atomic_uint ways;
	_Atomic uint64_t launches;
	uint64_t start_ns;
	const char *directory;
	struct shim_settings settings;
	struct arena arena;
} session = {.starting = PTHREAD_MUTEX_INITIALIZER};

static void before_fork(void)
{
	pthread_mutex_lock(&session.starting);
	tracking_lock();
	journal_before_fork();
}

static void after_fork_in_parent(void)
{
	journal_after_fork(false);
	tracking_unlock();
	pthread_mutex_unlock(&session.starting);
}

/* The child keeps the tracked objects, and gets a capture of its own if it ever uses OpenCL. */
static void after_fork_in_child(void)
{
	journal_after_fork(true);
	tracking_reset_in_child();
	pending_reset_in_child();
	callbacks_reset_in_child();
	hash_pool_reset_in_child();
	threads_reset_in_child();
	upload_watch_reset_in_child();
	failures_reset_in_child();
	session.started = session.has_message = session.has_unprinted_message = false;
	session.launches = 0;
	tracking_unlock();
	pthread_mutex_unlock(&session.starting);
}

static int has_library(struct dl_phdr_info *info, size_t size, void *pattern)
{
	(void)size;
	return fnmatch(pattern, info->dlpi_name, 0) == 0;
}

static const char *caches_switched_off(struct arena *arena)
{
	const char *names = NULL;

	for (const struct binary_cache *cache = binary_caches; cache->name; cache++) {
		const char *value = getenv(cache->variable);

		if (value && strcmp(value, cache->off) == 0 &&
		    !(names && strstr(names, cache->name)) &&
		    dl_iterate_phdr(has_library, (void *)cache->library))
			names = names ? arena_printf(arena, "%s, %s", names, cache->name)
				      : cache->name;
	}
	return names;
}

static struct writer *make_capture(void *run, struct error *err)
{
	SCOPED_ARENA(scratch);
	const char *path;

	if (!describe_process(run, &scratch)) {
		error_set(err, "out of memory");
		return NULL;
	}

	struct writer *writer = capture_file_create(&session.settings, run, &path, &scratch, err);
	if (writer)
		session.directory = path_directory(path, &session.arena);
	return writer;
}

static int start_recording(struct error *err)
{
	SCOPED_ARENA(scratch);
	const struct shim_settings *settings = &session.settings;

	session.start_ns = clock_ns();
	threads_watch_caller();
	if (shim_settings_read(&session.settings, false, &session.arena, err) < 0)
		return -1;

	struct run run = {
		.mode = settings->light ? MODE_LIGHT : MODE_FULL,
		.selected_launches = settings->launches,
		.selected_kernels = settings->kernels,
		.caches_off = caches_switched_off(&scratch),
		.sync = settings->sync,
		.ways = session.ways,
	};
	if (journal_open(make_capture, &run, err) < 0)
		return -1;
	exit_commit_start();
	return 0;
}

void session_enter(unsigned way)
{
	static bool watches_forks;
	struct error err;

	if (!(session.ways & way))
		session.ways |= way;
	if (session.started)
		return;
	pthread_mutex_lock(&session.starting);
	if (!watches_forks)
		pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
	watches_forks = true;
	if (!session.started && start_recording(&err) < 0) {
		session_set_message(err.text);
		capture_file_report_lost(session.settings.recording);
	}
	session.started = true;
	pthread_mutex_unlock(&session.starting);
}

/* Must not call the driver, which may have been unloaded by now. */
static void seal_capture(int status, void *unused)
{
	(void)status;
	(void)unused;
	journal_close();
	session_print_message();
}

/*
 * Other libraries' destructors run after this one, and may still use OpenCL. An exit handler that
 * is registered now runs after them all.
 */
__attribute__((destructor)) static void session_end(void)
{
	if (!session.started || on_exit(seal_capture, NULL) != 0)
		seal_capture(0, NULL);
}

const struct shim_settings *session_settings(void)
{
	return &session.settings;
}

const char *session_directory(void)
{
	return session.directory;
}

uint64_t session_elapsed_ns(void)
{
	return clock_ns() - session.start_ns;
}

void session_set_message(const char *reason)
{
	if (atomic_exchange(&session.has_message, true))
		return;
	snprintf(session.message, sizeof session.message, "cldiverge: recording stopped: %s\n",
		 reason);
	session.has_unprinted_message = true;
}

void session_print_message(void)
{
	if (session.has_unprinted_message && atomic_exchange(&session.has_unprinted_message, false))
		private_fds_write_stderr(session.message);
}

void session_stop(const char *reason)
{
	if (journal_is_open())
		session_set_message(reason);
	journal_stop(reason);
}

uint64_t session_take_launch_number(void)
{
	return session.launches++;
}

void session_return_launch_number(uint64_t number)
{
	uint64_t expected = number + 1;

	atomic_compare_exchange_strong(&session.launches, &expected, number);
}

uint64_t session_launches_made(void)
{
	return session.launches;
}

void session_update_run(struct run *run)
{
	run->ways = session.ways;
	run->launches_made = session.launches;
	other_tools_update_run(run);
}

bool session_records_everything(void)
{
	return journal_is_open() && selection_is_everything(&session.settings.selection);
}
