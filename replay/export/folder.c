#include "replay/export/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lib/base/file.h"
#include "lib/store/destination.h"
#include "lib/util/util.h"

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
	if (is_empty)
		return 0;
	if (!force)
		return fail(err, "%s exists; give --force to write into it", path);

	char *staging = must(arena_printf(&folder->arena, "%s/.cldiverge-XXXXXX", path));
	folder->staging = mkdtemp(staging);
	return folder->staging ? 0 : fail(err, "%s: %s", path, strerror(errno));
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

/* Two included files can have one name, so the file may be there already. */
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

/* Opens the folder that holds `name`, making those on the way. -1, with errno set, on failure. */
static int open_parent(const char *path, const char *name)
{
	SCOPED_ARENA(arena);
	char *rest = must(arena_strdup(&arena, name));
	int parent = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	for (char *slash; parent >= 0 && (slash = strchr(rest, '/')); rest = slash + 1) {
		*slash = '\0';
		if (*rest)
			parent = descend(parent, rest);
	}
	return parent;
}

static const char *staged_path(const struct folder *folder, uint64_t index, struct arena *arena)
{
	return must(arena_printf(arena, "%s/%" PRIu64, folder->staging, index));
}

int folder_put(struct folder *folder, const char *name, struct bytes bytes, struct error *err)
{
	SCOPED_ARENA(arena);
	const char *staged = folder->staging ? staged_path(folder, folder->files, &arena) : NULL;

	/* An export is as private as the capture, so only its owner may read the folder. */
	if (mkdir(folder->path, 0700) != 0 && errno != EEXIST)
		return fail(err, "%s: %s", folder->path, strerror(errno));

	int parent = staged ? open_parent(folder->staging, "") : open_parent(folder->path, name);
	bool is_done = parent >= 0 && write_file(parent, basename(staged ? staged : name), bytes);
	if (parent >= 0)
		close_keeping_errno(parent);
	if (!is_done)
		return fail(err, "%s/%s: %s", folder->path, name, strerror(errno));
	*APPEND(&folder->arena, folder->names, folder->files) =
		must(arena_strdup(&folder->arena, name));
	folder->bytes += bytes.size;
	return 0;
}

/* Whether an export wrote the file: it is an array, or lies below a reproducer's Makefile. */
static bool is_exported(const struct folder *folder, const char *name, struct arena *arena)
{
	if (file_head_has(must(arena_printf(arena, "%s/%s", folder->path, name)), "\x93NUMPY"))
		return true;
	do {
		name = must(path_directory(name, arena));
		if (file_head_has(must(arena_printf(arena, "%s/%s/Makefile", folder->path, name)),
				  "# make run [DEVICE=INDEX|NAME]"))
			return true;
	} while (strcmp(name, ".") != 0 && strcmp(name, "/") != 0);
	return false;
}

/* Fails unless the file may be replaced. A link may be, since its target is left alone. */
static int check_name(const struct folder *folder, const char *name, struct error *err)
{
	SCOPED_ARENA(arena);
	const char *path = must(arena_printf(&arena, "%s/%s", folder->path, name));
	struct stat info;

	if (lstat(path, &info) < 0 || S_ISLNK(info.st_mode) || file_is_empty_or_dangling(path) ||
	    (S_ISREG(info.st_mode) && is_exported(folder, name, &arena)))
		return 0;
	return fail(err, "%s is not from an export, so not even --force replaces it", path);
}

/* With `is_dry_run`, only makes the folders on the way. */
static int move_file(const struct folder *folder, uint64_t index, bool is_dry_run,
		     struct error *err)
{
	SCOPED_ARENA(arena);
	const char *name = folder->names[index];
	int parent = open_parent(folder->path, name);
	bool is_done =
		parent >= 0 && (is_dry_run || renameat(AT_FDCWD, staged_path(folder, index, &arena),
						       parent, basename(name)) == 0);

	if (parent >= 0)
		close_keeping_errno(parent);
	return is_done ? 0 : fail(err, "%s/%s: %s", folder->path, name, strerror(errno));
}

static int move_files(const struct folder *folder, struct error *err)
{
	int status = 0;

	for (uint64_t i = 0; status == 0 && i < folder->files; i++)
		status = check_name(folder, folder->names[i], err);
	for (uint64_t i = 0; status == 0 && i < folder->files; i++)
		status = move_file(folder, i, true, err);
	for (uint64_t i = 0; status == 0 && i < folder->files; i++)
		status = move_file(folder, i, false, err);
	return status;
}

int folder_close(struct folder *folder, bool is_whole, struct error *err)
{
	int status = folder->staging && is_whole ? move_files(folder, err) : 0;

	/* After a failure, one more file than was counted may be there, half written. */
	for (uint64_t i = 0; folder->staging && i <= folder->files; i++)
		unlink(staged_path(folder, i, &folder->arena));
	if (folder->staging)
		rmdir(folder->staging);
	arena_free(&folder->arena);
	return status;
}
