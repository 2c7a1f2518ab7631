/* File operations on plain descriptors, without stdio's streams. */
#include "lib/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0 or an errno value. The caller frees *data in either case. */
static int read_to_end(int fd, size_t limit, char **data, size_t *size)
{
	for (size_t capacity = 0;;) {
		if (*size == capacity) {
			capacity = capacity ? 2 * capacity : KIB(64);
			char *larger = realloc(*data, capacity);
			if (!larger)
				return ENOMEM;
			*data = larger;
		}

		ssize_t got = read(fd, *data + *size, capacity - *size);
		if (got == 0)
			return 0;
		if (got < 0 && errno != EINTR)
			return errno;
		if (got > 0)
			*size += (size_t)got;
		if (*size > limit)
			return EFBIG;
	}
}

char *file_read(const char *path, size_t limit, size_t *size, struct arena *arena,
		struct error *err)
{
	char *data = NULL, *copy = NULL;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	*size = 0;
	int error_number = fd < 0 ? errno : read_to_end(fd, limit, &data, size);
	if (!error_number)
		copy = arena_copy(arena, data, *size);
	if (!copy)
		error_set(err, "%s: %s", path, strerror(error_number ? error_number : ENOMEM));
	if (fd >= 0)
		close(fd);
	free(data);
	return copy;
}

bool file_contains(const char *path, const char *text)
{
	SCOPED_ARENA(arena);
	struct error ignored;
	size_t size;
	const char *code = file_read(path, MIB(64), &size, &arena, &ignored);

	return code && memmem(code, size, text, strlen(text));
}

bool file_is_same(const char *a, const char *b)
{
	struct stat left, right;

	return stat(a, &left) == 0 && stat(b, &right) == 0 && left.st_dev == right.st_dev &&
	       left.st_ino == right.st_ino;
}

bool file_is_empty_or_dangling(const char *path)
{
	struct stat info;

	if (stat(path, &info) == 0)
		return S_ISREG(info.st_mode) && !info.st_size;
	return errno == ENOENT && lstat(path, &info) == 0;
}

uint64_t file_size_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_FSIZE, &limit) < 0 || limit.rlim_cur == RLIM_INFINITY)
		return UINT64_MAX;
	return limit.rlim_cur;
}

bool file_write_all(int fd, const void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t wrote = write(fd, (const char *)data + done, size - done);

		if (wrote < 0 && errno != EINTR)
			return false;
		if (wrote > 0)
			done += (size_t)wrote;
	}
	return true;
}

static void close_keeping_errno(int fd)
{
	int error_number = errno;

	close(fd);
	errno = error_number;
}

/* Writes an unnamed file, and then links it into place. */
static bool publish_atomically(const char *path, const void *data, size_t size)
{
	SCOPED_ARENA(arena);
	const char *directory = path_directory(path, &arena);
	int fd = directory ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600) : -1;
	char unnamed[48];

	if (fd < 0)
		return false;
	/*
	 * The shim's threads have their own descriptor table; /proc/self shows the application's.
	 */
	snprintf(unnamed, sizeof unnamed, "/proc/thread-self/fd/%d", fd);
	bool done = file_write_all(fd, data, size) &&
		    linkat(AT_FDCWD, unnamed, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
	close_keeping_errno(fd);
	return done;
}

bool file_publish(const char *path, const void *data, size_t size)
{
	if (publish_atomically(path, data, size))
		return true;

	int fd = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
	if (fd < 0)
		return false;

	bool done = file_write_all(fd, data, size);
	if (!done)
		unlink(path);
	close_keeping_errno(fd);
	return done;
}

bool file_rename_noreplace(const char *from, const char *to)
{
	/* FAT supports only renameat2(), and NFS only link(). */
	return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
	       (errno != EEXIST && link(from, to) == 0 && unlink(from) == 0);
}

static const char *skip_slashes(const char *path)
{
	return path + strspn(path, "/");
}

char *path_normalize(const char *directory, const char *path, struct arena *arena)
{
	char *result = arena_printf(arena, "/%s/%s", path[0] == '/' ? "" : directory, path);
	size_t used = 0;

	if (!result)
		return NULL;
	for (const char *part = skip_slashes(result); *part; part = skip_slashes(part)) {
		size_t length = strcspn(part, "/");

		if (length == 2 && part[0] == '.' && part[1] == '.') {
			while (used && result[--used] != '/')
				continue;
		} else if (length != 1 || part[0] != '.') {
			result[used++] = '/';
			memmove(result + used, part, length);
			used += length;
		}
		part += length;
	}
	result[used ? used : 1] = '\0';
	return result;
}

bool path_is_normal(const char *path)
{
	if (strcmp(path, "/") == 0)
		return true;
	do {
		if (*path++ != '/')
			return false;
		size_t length = strcspn(path, "/");
		if (length <= 2 && strspn(path, ".") == length)
			return false;
		path += length;
	} while (*path);
	return true;
}

bool path_climbs_out(const char *path)
{
	long depth = 0;

	for (const char *part = skip_slashes(path); *part && depth >= 0;
	     part = skip_slashes(part)) {
		size_t length = strcspn(part, "/");

		if (length > 2 || strspn(part, ".") != length)
			depth++;
		else if (length == 2)
			depth--;
		part += length;
	}
	return depth < 0;
}

char *path_directory(const char *path, struct arena *arena)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return arena_strdup(arena, ".");
	return arena_copy(arena, path, slash == path ? 1 : (size_t)(slash - path));
}
