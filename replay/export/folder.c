#include "replay/export/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/must.h"

static bool is_dots(const char *name)
{
	return strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
}

int folder_claim(struct folder *folder, const char *path, bool force, struct error *err)
{
	DIR *entries = opendir(path);
	bool is_empty = true;

	*folder = (struct folder){.path = path};
	if (!entries && errno == ENOTDIR && access(path, F_OK) == 0)
		return fail(err, "%s exists and is not a folder", path);
	if (!entries)
		return errno == ENOENT ? 0 : fail(err, "%s: %s", path, strerror(errno));
	for (struct dirent *entry; is_empty && (entry = readdir(entries));)
		is_empty = is_dots(entry->d_name);
	closedir(entries);
	return is_empty || force ? 0 : fail(err, "%s exists; give --force to write into it", path);
}

static void close_keeping_errno(int fd)
{
	int cause = errno;

	close(fd);
	errno = cause;
}

/* Closes `parent`. Returns -1, with errno set, on failure. */
static int descend(int parent, const char *name)
{
	int child = -1;

	if (strcmp(name, "..") == 0)
		errno = EINVAL;
	else if (mkdirat(parent, name, 0777) == 0 || errno == EEXIST)
		child = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	close_keeping_errno(parent);
	return child;
}

/* An old file is unlinked rather than emptied, since it may be a link to one elsewhere. */
static bool write_file(int parent, const char *name, struct bytes bytes)
{
	unlinkat(parent, name, 0);

	int fd = openat(parent, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0)
		return false;
	if (file_write_all(fd, bytes.data, bytes.size))
		return close(fd) == 0;
	close_keeping_errno(fd);
	return false;
}

int folder_put(struct folder *folder, const char *name, struct bytes bytes, struct error *err)
{
	SCOPED_ARENA(arena);
	char *rest = must(arena_strdup(&arena, name));

	/* What it holds is as private as the capture. */
	if (mkdir(folder->path, 0700) != 0 && errno != EEXIST)
		return fail(err, "%s: %s", folder->path, strerror(errno));

	int parent = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	for (char *slash; parent >= 0 && (slash = strchr(rest, '/')); rest = slash + 1) {
		*slash = '\0';
		if (*rest)
			parent = descend(parent, rest);
	}

	bool is_done = parent >= 0 && write_file(parent, rest, bytes);
	if (parent >= 0)
		close_keeping_errno(parent);
	if (!is_done)
		return fail(err, "%s/%s: %s", folder->path, name, strerror(errno));
	folder->files++;
	folder->bytes += bytes.size;
	return 0;
}
