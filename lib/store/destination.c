/* Checks what an output would replace, and replaces it by a rename. */
#include "lib/store/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/base/file.h"
#include "lib/store/schema.h"

const struct output_kind capture_kind = {"a capture", schema_is_capture};

bool file_head_has(const char *path, const char *text)
{
	char head[KIB(1)];
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	ssize_t size = fd < 0 ? -1 : pread(fd, head, sizeof head, 0);

	if (fd >= 0)
		close(fd);
	return size > 0 && memmem(head, (size_t)size, text, strlen(text));
}

bool file_holds_other_data(const char *path, const char *mark)
{
	struct stat info;

	return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size &&
	       !file_head_has(path, mark);
}

int destination_check(const char *path, const struct output_kind *kind, bool force,
		      struct error *err)
{
	struct stat info;

	if (lstat(path, &info) < 0)
		return errno == ENOENT ? 0 : fail(err, "%s: %s", path, strerror(errno));
	if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
		return fail(err, "%s exists and is not a regular file", path);
	if (!file_is_empty_or_dangling(path) && !kind->matches(path))
		return fail(err, "%s %s %s, so not even --force replaces it; choose another name",
			    path,
			    schema_is_capture(path) ? "is a capture, not" : "exists and is not",
			    kind->noun);
	return force ? 0 : fail(err, "%s exists; give --force to replace it", path);
}

const char *destination_temp_path(const char *path, struct arena *arena)
{
	struct stat info;

	if (lstat(path, &info) < 0)
		return path;
	return arena_printf(arena, "%s.%d.new", path, (int)getpid());
}

int destination_commit(const char *path, const char *temp_path, bool is_whole, struct error *err)
{
	if (strcmp(path, temp_path) == 0 || (is_whole && rename(temp_path, path) == 0))
		return 0;

	int status = is_whole ? fail(err, "cannot replace %s: %s", path, strerror(errno)) : 0;
	unlink(temp_path);
	return status;
}
