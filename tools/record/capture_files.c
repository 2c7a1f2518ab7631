/* Checks the output before the run, and afterwards reads the capture list and the folder. */
#include "tools/record/capture_files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "lib/base/clock.h"
#include "lib/base/descriptor.h"
#include "lib/base/file.h"
#include "lib/base/process.h"
#include "lib/store/destination.h"
#include "lib/store/reader.h"
#include "lib/store/recording.h"
#include "lib/util/util.h"

/* Permission bits are no guide: root passes them, and /proc refuses whatever they say. */
static int try_writing(const char *path, struct arena *arena, struct error *err)
{
	const char *test_file = must(arena_printf(arena, "%s/.cldiverge-%d",
						  path_directory(path, arena), (int)getpid()));

	if (!file_publish(test_file, "", 1) && errno != EEXIST)
		return fail(err, "cannot write %s: %s", path, strerror(errno));
	unlink(test_file);
	return 0;
}

/*
 * The time that serves as the recording's id. It must be later than the existing captures, even if
 * a file server's clock is ahead of ours.
 */
static uint64_t time_after(const struct recording *earlier)
{
	uint64_t time = clock_wall_ns();
	struct stat info;

	for (size_t i = 0; i < earlier->count; i++)
		if (lstat(earlier->paths[i], &info) == 0)
			time = MAX(time, clock_nanoseconds(info.st_mtim) + 1);
	return time;
}

int capture_files_prepare(struct shim_settings *settings, struct arena *arena, struct error *err)
{
	const char *first = must(output_expand(settings->output, "%p", arena));
	struct recording earlier = {0};
	uint64_t limit;

	if (capture_size_limit(0, &limit, err) < 0 || try_writing(first, arena, err) < 0)
		return -1;
	/* Names with a process id are new each time. */
	if (strcmp(first, must(output_expand(settings->output, "", arena))) == 0) {
		if (destination_check(first, &capture_kind, settings->force, err) < 0)
			return -1;
		must_succeed(recording_find_earlier(&earlier, first, UINT64_MAX, arena));
	}
	if (earlier.count && !settings->force)
		return destination_check(earlier.paths[0], &capture_kind, false, err);
	settings->recording = time_after(&earlier);
	return 0;
}

const char *capture_files_absolute_pattern(const char *pattern, struct arena *arena)
{
	if (pattern[0] == '/')
		return pattern;

	const char *directory = must(process_directory(arena));
	char *escaped = must(arena_alloc(arena, strlen(directory) + 1, 2)), *end = escaped;
	for (; *directory; directory++) {
		if (*directory == '%')
			*end++ = '%';
		*end++ = *directory;
	}
	return must(arena_printf(arena, "%s/%s", escaped, pattern));
}

struct capture_files capture_files_listed(const char *capture_list, struct arena *arena)
{
	const char *here = must(arena_printf(arena, "%s/", process_directory(arena)));
	struct capture_files paths = {0};
	struct error ignored;
	size_t size;
	const char *names = file_read(capture_list, GIB(1), &size, arena, &ignored);

	for (size_t at = 0; names && at < size; at += strlen(names + at) + 1) {
		const char *path = names + at;

		/* An empty entry stands for a process that could not write a capture. */
		if (!*path) {
			paths.lost++;
			continue;
		}
		if (strncmp(path, here, strlen(here)) == 0)
			path += strlen(here);
		*APPEND(arena, paths.items, paths.count) = path;
	}
	return paths;
}

static bool is_listed(const struct capture_files *captures, const char *path)
{
	struct stat info, other;

	if (stat(path, &info) < 0)
		return false;
	for (size_t i = 0; i < captures->count; i++)
		if (stat(captures->items[i], &other) == 0 && is_same_file(&info, &other))
			return true;
	return false;
}

static bool is_of_recording(const char *path, uint64_t recording)
{
	struct error ignored;
	struct reader *reader = reader_open(path, &ignored);
	bool matches = reader && reader_run(reader)->recording == recording;

	reader_close(reader);
	return matches;
}

void capture_files_add_unlisted(struct capture_files *captures,
				const struct shim_settings *settings, struct arena *arena)
{
	struct recording found;

	must_succeed(
		recording_find(&found, must(output_expand(settings->output, "%p", arena)), arena));
	for (size_t i = 0; i < found.count; i++) {
		const char *path = found.paths[i];

		if (is_listed(captures, path) || !is_of_recording(path, settings->recording))
			continue;
		*APPEND(arena, captures->items, captures->count) = path;
	}
}
