/* Lists the numbered files beside a capture, and decides from their run records which belong. */
#include "lib/store/recording.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/file.h"
#include "lib/base/number.h"
#include "lib/base/shim_settings.h"
#include "lib/store/reader.h"
#include "lib/store/schema.h"

/* A process notes its start a little before it takes a name, and the clocks of hosts differ. */
#define START_SLACK_S 2

/* NULL if the file cannot be opened as a capture. */
static const struct run *read_run(const char *path, struct arena *arena)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);
	const struct run *run = reader ? record_copy(RECORD_RUN, reader_run(reader), arena) : NULL;

	reader_close(reader);
	return run;
}

/*
 * For format 1, which lacks run.process: whether the shim put `number` into the name of `other`.
 * That rules out a rank that `-o run.%r.db` has named, and an export of the first capture.
 */
static bool looks_numbered(const struct run *first, const struct run *other, uint64_t number)
{
	return !first->process && !other->process && other->mode == first->mode &&
	       (first->rank >= 0 || other->rank != (int64_t)number) &&
	       run_is_selective(other) == run_is_selective(first);
}

/* Whether `other`, which has `number` in its name, is of the same recording as `first`. */
static bool is_member(const struct run *first, const struct run *other, uint64_t number)
{
	if (other->origin != first->origin ||
	    (other->process != number && !looks_numbered(first, other, number)))
		return false;
	if (first->recording && first->recording == other->recording)
		return true;

	/* Under `mpirun cldiverge record`, each rank has an id of its own. */
	bool are_ranks = first->origin == RUN_ORIGIN_RECORD && first->rank >= 0 &&
			 other->rank >= 0 && first->rank != other->rank;
	return (are_ranks || first->recording == other->recording) &&
	       other->started + START_SLACK_S >= first->started;
}

/* The number that output_numbered() would need to make `name` from `first`, or 0. */
static uint64_t capture_number_in(const char *name, const char *first)
{
	SCOPED_ARENA(arena);

	for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
		const char *digits = dot + 1;
		uint64_t number;

		if (!number_scan(&digits, &number) || number > UINT_MAX)
			continue;

		const char *numbered = output_numbered(first, (unsigned)number, &arena);
		if (numbered && strcmp(numbered, name) == 0)
			return number;
	}
	return 0;
}

/* Lists the numbers, from 2 on and in order, in the names of the files beside `first`. */
static size_t list_numbers(const char *first, uint64_t **numbers, struct arena *arena)
{
	const char *directory = path_directory(first, arena);
	DIR *entries = directory ? opendir(directory) : NULL;
	size_t count = 0;

	*numbers = NULL;
	for (struct dirent *entry; entries && !arena->failed && (entry = readdir(entries));) {
		uint64_t number = capture_number_in(entry->d_name, basename(first));

		if (number < 2)
			continue;
		*numbers = arena_grow(arena, *numbers, count, sizeof **numbers);
		if (*numbers)
			(*numbers)[count++] = number;
	}
	if (entries)
		closedir(entries);
	if (!*numbers)
		return 0;
	qsort(*numbers, count, sizeof **numbers, compare_uint64);
	return count;
}

static void add_path(struct recording *recording, const char *path, struct arena *arena)
{
	char **paths = arena_grow(arena, recording->paths, recording->count, sizeof *paths);

	if (paths) {
		recording->paths = paths;
		paths[recording->count++] = arena_strdup(arena, path);
	}
}

/* The header of another user's capture cannot be read. */
static bool may_be_capture(const char *path)
{
	return schema_is_capture(path) || (access(path, R_OK) < 0 && errno == EACCES);
}

static void add_members(struct recording *recording, const char *first, const struct run *run,
			struct arena *arena)
{
	uint64_t *numbers, unused = 2;
	size_t count = list_numbers(first, &numbers, arena);

	for (size_t i = 0; i < count; i++) {
		SCOPED_ARENA(scratch);
		const char *path = output_numbered(first, (unsigned)numbers[i], &scratch);
		const struct run *other = path ? read_run(path, &scratch) : NULL;

		arena->failed |= scratch.failed;
		if (numbers[i] == unused)
			unused++;
		/* A capture that cannot be opened may be a member, and must not go unnoticed. */
		bool is_unreadable = !other && path && may_be_capture(path);
		if (is_unreadable || (other && is_member(run, other, numbers[i]))) {
			add_path(recording, path, arena);
			if (is_unreadable || other->launch_count)
				recording->launchers++;
		}
	}
	recording->unused_path = output_numbered(first, (unsigned)unused, arena);
}

/* Returns "run.db" for "run.1.db", if only run.db exists. Otherwise NULL. */
static char *path_of_first_process(const char *name, struct arena *arena)
{
	struct stat info;

	if (lstat(name, &info) == 0)
		return NULL;
	for (const char *at = basename(name); (at = strstr(at, ".1")); at++) {
		char *first = arena_printf(arena, "%.*s%s", (int)(at - name), name, at + 2);

		if (first && capture_number_in(name, first) == 1 && access(first, F_OK) == 0)
			return first;
	}
	return NULL;
}

bool recording_find(struct recording *recording, const char *name, struct arena *arena)
{
	const char *alone = path_of_first_process(name, arena);
	const struct run *run = alone ? NULL : read_run(name, arena);
	char target[PATH_MAX];
	struct stat info;

	*recording = (struct recording){0};
	add_path(recording, alone ? alone : name, arena);
	if (!run || (run->origin != RUN_ORIGIN_RECORD && !run->recording) || run->process > 1)
		return !arena->failed;
	add_members(recording, name, run, arena);
	/* If the name is a link, as from latest.db to monday/run.db, look beside its target. */
	if (recording->count == 1 && lstat(name, &info) == 0 && S_ISLNK(info.st_mode) &&
	    realpath(name, target))
		add_members(recording, target, run, arena);
	recording->missing = run->later_launchers - MIN(run->later_launchers, recording->launchers);
	return !arena->failed;
}

/* This is tested before a capture is opened, since a newer capture may be in mid-write. */
static bool is_older(const char *path, uint64_t time_ns)
{
	struct stat info;

	return lstat(path, &info) == 0 && clock_nanoseconds(info.st_mtim) < time_ns;
}

bool recording_find_earlier(struct recording *earlier, const char *first, uint64_t start_ns,
			    struct arena *arena)
{
	bool is_old = is_older(first, start_ns);
	const struct run *run = is_old ? read_run(first, arena) : NULL;
	uint64_t *numbers;
	size_t count = list_numbers(first, &numbers, arena);

	*earlier = (struct recording){0};
	for (size_t i = 0; i < count; i++) {
		SCOPED_ARENA(scratch);
		const char *path = output_numbered(first, (unsigned)numbers[i], &scratch);
		const struct run *other =
			path && is_older(path, start_ns) ? read_run(path, &scratch) : NULL;

		/* A file server's clock can make a capture of the new recording seem older. */
		if (other && other->recording != start_ns &&
		    (other->process == numbers[i] || (run && is_member(run, other, numbers[i]))))
			add_path(earlier, path, arena);
	}
	bool is_unreadable =
		is_old && !run && (schema_is_capture(first) || file_is_empty_or_dangling(first));
	if (is_unreadable || (run && run->recording != start_ns))
		add_path(earlier, first, arena);
	return !arena->failed;
}
