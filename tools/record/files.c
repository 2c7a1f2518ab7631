#include "tools/record/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/must.h"
#include "driver/process.h"
#include "driver/settings.h"
#include "store/schema.h"

static int clear(const char *path, bool force, struct arena *arena, struct error *err)
{
	struct stat info;

	if (lstat(path, &info) < 0)
		return errno == ENOENT ? 0
				       : fail(err, "cannot write %s: %s", path, strerror(errno));
	if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
		return fail(err, "cannot write %s: it is a %s", path,
			    S_ISDIR(info.st_mode) ? "directory" : "special file");
	if (!force)
		return fail(err, "%s exists; use --force to overwrite it, or -o for another name",
			    path);
	if (unlink(path) < 0)
		return fail(err, "cannot overwrite %s: %s", path, strerror(errno));
	unlink(must(arena_printf(arena, "%s-journal", path)));
	return 1;
}

/* Permission bits do not tell: root passes them, and /proc refuses whatever they say. */
static int try_writing(const char *path, struct arena *arena, struct error *err)
{
	const char *trial = must(arena_printf(arena, "%s/.cldiverge-%d",
					      path_directory(path, arena), (int)getpid()));

	if (!file_publish(trial, "", 1) && errno != EEXIST)
		return fail(err, "cannot write %s: %s", path, strerror(errno));
	unlink(trial);
	return 0;
}

int files_make_way(const char *pattern, bool force, struct arena *arena, struct error *err)
{
	const char *first = must(output_expand(pattern, "%p", arena));

	if (try_writing(first, arena, err) < 0)
		return -1;
	/* Names with a process id are new each time. */
	if (strcmp(first, must(output_expand(pattern, "", arena))) != 0)
		return 0;

	int found = clear(first, force, arena, err);
	for (unsigned number = 2; found > 0 || (found == 0 && number == 2); number++) {
		const char *path = must(output_numbered(first, number, arena));

		/* Any other file by such a name is the user's own, and the shim passes it by. */
		if (access(path, F_OK) < 0)
			break;
		found = schema_identify(path, err) == 0 ? clear(path, force, arena, err) : 1;
	}
	return found < 0 ? -1 : 0;
}

const char *files_absolute_pattern(const char *pattern, struct arena *arena)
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

struct paths files_written(const char *roster, struct arena *arena)
{
	const char *here = must(arena_printf(arena, "%s/", process_directory(arena)));
	struct paths paths = {0};
	struct error ignored;
	size_t size;
	const char *names = file_read(roster, GIB(1), &size, arena, &ignored);

	for (size_t at = 0; names && at < size; at += strlen(names + at) + 1) {
		const char *path = names + at;

		paths.items = must(arena_grow(arena, paths.items, paths.count, sizeof path));
		paths.items[paths.count++] =
			strncmp(path, here, strlen(here)) == 0 ? path + strlen(here) : path;
	}
	return paths;
}
