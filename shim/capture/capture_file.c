/* Creates the capture under the first free name, and tells `record` about it. */
#include "shim/capture/capture_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/lost_capture.h"
#include "lib/base/number.h"
#include "lib/base/process.h"
#include "lib/store/recording.h"
#include "shim/capture/private_fds.h"

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
#define STAT_PARENT 1
#define STAT_START_TICKS 19

/* How long another process may take to remove an earlier recording. */
#define REMOVAL_TIME_NS (10 * NS_PER_S)

static const char *first_directory;

/* A daemon may clear its environment and leave its directory before its first OpenCL call. */
__attribute__((constructor)) static void remember_start(void)
{
	static struct arena arena;

	process_remember_environment();
	first_directory = process_directory(&arena);
}

static uint64_t stat_field(uint64_t pid, int field, struct arena *arena)
{
	const char *path = arena_printf(arena, "/proc/%ju/stat", (uintmax_t)pid);
	struct error ignored;
	uint64_t value;
	size_t size;
	const char *at = path ? file_read(path, KIB(64), &size, arena, &ignored) : NULL;

	at = at ? strrchr(at, ')') : NULL;
	for (int i = 0; at && i <= field; i++)
		at = strchr(at + 1, ' ');
	if (!at)
		return 0;
	at++;
	return number_scan(&at, &value) ? value : 0;
}

/*
 * Every process of a run inherits CLDIVERGE_FORCE, and none may overwrite another's capture. So a
 * file counts as old only if it predates the outermost ancestor that has the variable. Returns that
 * ancestor's start, in nanoseconds since 1970.
 */
static uint64_t start_of_run(struct arena *arena)
{
	uint64_t pid = (uint64_t)getpid(), parent;
	struct timespec now, uptime;

	while ((parent = stat_field(pid, STAT_PARENT, arena)) &&
	       process_started_with_variable(parent, SETTING_FORCE "="))
		pid = parent;
	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return clock_nanoseconds(now) - clock_nanoseconds(uptime) +
	       (stat_field(pid, STAT_START_TICKS, arena) + 1) * NS_PER_S /
		       (uint64_t)sysconf(_SC_CLK_TCK);
}

/* Takes a lock, since one process could otherwise remove the capture that another has just made. */
static int remove_earlier_recording(const char *first, uint64_t began, struct arena *arena,
				    struct error *err)
{
	const char *lock = arena_printf(arena, "%s-replacing", first);
	uint64_t deadline = clock_ns() + REMOVAL_TIME_NS;
	struct recording earlier;
	int status = 0;

	if (!recording_find_earlier(&earlier, first, began, arena))
		return fail_no_memory(err);
	if (!earlier.count)
		return 0;
	while (mkdir(lock, 0700) < 0 && clock_ns() < deadline) {
		if (errno != EEXIST)
			return fail(err, "%s: %s", first, strerror(errno));
		usleep(1000);
	}
	if (!recording_find_earlier(&earlier, first, began, arena))
		status = fail_no_memory(err);
	for (size_t i = 0; status == 0 && i < earlier.count; i++)
		if (unlink(earlier.paths[i]) < 0 && errno != ENOENT)
			status = fail(err, "cannot replace %s: %s", earlier.paths[i],
				      strerror(errno));
	rmdir(lock);
	return status;
}

static bool is_path_free(const char *path, struct arena *arena)
{
	struct stat info;

	if (lstat(path, &info) == 0)
		return false;

	/* SQLite would apply the rollback journal of a deleted capture to the new capture. */
	const char *journal = arena_printf(arena, "%s-journal", path);
	if (journal && access(journal, F_OK) == 0 && access(path, F_OK) < 0)
		unlink(journal);
	return true;
}

/* Appends to the list that `record` reads. `path` is empty if the process has no capture. */
static bool add_to_capture_list(const char *path)
{
	const char *capture_list = process_variable(SETTING_CAPTURE_LIST);
	int fd = capture_list ? open(capture_list, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
	bool is_added = fd >= 0 && file_write_all(fd, path, strlen(path) + 1);

	if (fd >= 0)
		close(fd);
	return is_added;
}

/* The absolute name of the recording's first capture. NULL when memory runs out. */
static const char *first_path(const char *pattern, const struct run *run, struct arena *arena)
{
	const char *pid = arena_printf(arena, "%ju", (uintmax_t)run->pid);
	const char *name = pid ? output_expand(pattern, pid, arena) : NULL;
	bool is_daemon = strcmp(run->directory, "/") == 0 && first_directory;

	if (!name || name[0] == '/')
		return name;
	return arena_printf(arena, "%s/%s", is_daemon ? first_directory : run->directory, name);
}

static struct writer *create_writer(const struct shim_settings *settings, const struct run *run,
				    const char **path, struct arena *arena, struct error *err)
{
	const char *first = first_path(settings->output, run, arena);
	struct writer_options options = {0};
	struct run numbered = *run;
	struct stat info;

	if (capture_size_limit(settings->max_size, &options.max_size, err) < 0)
		return NULL;
	if (first && stat(first, &info) == 0 && !S_ISREG(info.st_mode)) {
		error_set(err, "%s: exists and is not a file", first);
		return NULL;
	}
	if (first && settings->force &&
	    remove_earlier_recording(
		    first, settings->recording ? settings->recording : start_of_run(arena), arena,
		    err) < 0)
		return NULL;
	numbered.recording = settings->recording;
	*path = first;
	for (numbered.process = 1; *path;) {
		if (is_path_free(*path, arena)) {
			struct writer *writer = writer_create(*path, &numbered, options, err);

			if (writer || errno != EEXIST)
				return writer;
		}
		*path = output_numbered(first, (unsigned)++numbered.process, arena);
	}
	error_set(err, "out of memory");
	return NULL;
}

struct writer *capture_file_create(const struct shim_settings *settings, const struct run *run,
				   const char **path, struct arena *arena, struct error *err)
{
	struct writer *writer = create_writer(settings, run, path, arena, err);

	if (writer)
		add_to_capture_list(*path);
	return writer;
}

static void report_lost(void *recording)
{
	const char *capture_list = process_variable(SETTING_CAPTURE_LIST);

	if (capture_list && !add_to_capture_list(""))
		lost_capture_report(capture_list, *(uint64_t *)recording);
}

void capture_file_report_lost(uint64_t recording)
{
	private_fds_run(report_lost, &recording);
}
