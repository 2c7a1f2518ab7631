#include "shim/capture/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/number.h"

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
#define STAT_PARENT 1
#define STAT_START_TICKS 19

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
	return at && at++ && number_scan(&at, &value) ? value : 0;
}

static bool was_started_with_force(uint64_t pid, struct arena *arena)
{
	const char *path = arena_printf(arena, "/proc/%ju/environ", (uintmax_t)pid);
	struct error ignored;
	size_t size;
	const char *block = path ? file_read(path, MIB(4), &size, arena, &ignored) : NULL;

	for (size_t at = 0; block && at < size; at += strlen(block + at) + 1)
		if (strncmp(block + at, SETTING_FORCE "=", sizeof SETTING_FORCE) == 0)
			return true;
	return false;
}

/*
 * Every process of a run inherits CLDIVERGE_FORCE, and none may overwrite another's capture. So
 * only files from before the outermost such process count as old. Returns nanoseconds since 1970.
 */
static uint64_t start_of_run(struct arena *arena)
{
	uint64_t pid = (uint64_t)getpid(), parent;
	struct timespec now, uptime;

	while ((parent = stat_field(pid, STAT_PARENT, arena)) &&
	       was_started_with_force(parent, arena))
		pid = parent;
	clock_gettime(CLOCK_REALTIME, &now);
	clock_gettime(CLOCK_BOOTTIME, &uptime);
	return clock_nanoseconds(now) - clock_nanoseconds(uptime) +
	       (stat_field(pid, STAT_START_TICKS, arena) + 1) * NS_PER_S /
		       (uint64_t)sysconf(_SC_CLK_TCK);
}

static bool is_free(const char *path, uint64_t overwrite_before, struct arena *arena)
{
	struct stat info;

	if (lstat(path, &info) == 0 &&
	    (!S_ISREG(info.st_mode) || clock_nanoseconds(info.st_mtim) >= overwrite_before ||
	     unlink(path) < 0))
		return false;

	/* SQLite would apply the journal of a capture that is gone to the new one. */
	const char *journal = arena_printf(arena, "%s-journal", path);
	if (journal && access(journal, F_OK) == 0 && access(path, F_OK) < 0)
		unlink(journal);
	return true;
}

static void join_roster(const char *path)
{
	const char *roster = getenv(SETTING_ROSTER);
	int fd = roster ? open(roster, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;

	if (fd >= 0) {
		file_write_all(fd, path, strlen(path) + 1);
		close(fd);
	}
}

/* Writing past RLIMIT_FSIZE would raise SIGXFSZ. */
static uint64_t size_limit(uint64_t wanted)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_FSIZE, &limit) < 0 || limit.rlim_cur == RLIM_INFINITY)
		return wanted;
	return MIN(MAX(limit.rlim_cur, 1), wanted ? wanted : UINT64_MAX);
}

struct writer *output_create(const struct settings *settings, const struct run *run,
			     const char **path, struct arena *arena, struct error *err)
{
	struct writer_options options = {.max_size = size_limit(settings->max_size)};
	uint64_t overwrite_before = settings->force ? start_of_run(arena) : 0;
	const char *pid = arena_printf(arena, "%ju", (uintmax_t)run->pid);
	const char *first = pid ? output_expand(settings->output, pid, arena) : NULL;
	struct stat info;

	if (first && first[0] != '/')
		first = arena_printf(arena, "%s/%s", run->directory, first);
	if (options.max_size && options.max_size < LEAST_MAX_SIZE) {
		error_set(err, "the limit on file sizes leaves no room for a capture");
		return NULL;
	}
	if (first && stat(first, &info) == 0 && !S_ISREG(info.st_mode)) {
		error_set(err, "%s: exists and is not a file", first);
		return NULL;
	}
	*path = first;
	for (unsigned next = 2; *path; next++) {
		if (is_free(*path, overwrite_before, arena)) {
			struct writer *writer = writer_create(*path, run, options, err);

			if (writer)
				join_roster(*path);
			if (writer || errno != EEXIST)
				return writer;
		}
		*path = output_numbered(first, next, arena);
	}
	error_set(err, "out of memory");
	return NULL;
}
