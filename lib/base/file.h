#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"

/* Reads a file or pipe of at most `limit` bytes, and puts a NUL after them. NULL on failure. */
char *file_read(const char *path, size_t limit, size_t *size, struct arena *arena,
		struct error *err);
/* Whether a library or a program has a text in it. */
bool file_contains(const char *path, const char *text);
/* Whether two names lead to one existing file. */
bool file_is_same(const char *a, const char *b);
/* Whether a name is that of an empty file, or of a link that leads nowhere. */
bool file_is_empty_or_dangling(const char *path);
/* The largest file that this process may write (`ulimit -f`), or UINT64_MAX. */
uint64_t file_size_limit(void);
/* False, with errno set, unless every byte was written. */
bool file_write_all(int fd, const void *data, size_t size);
/*
 * Makes a new file with mode 0600. Where the file system allows, it gets its name only once it is
 * whole. False, with errno set, on failure; an existing file is never touched.
 */
bool file_publish(const char *path, const void *data, size_t size);
/* Renames a file unless `to` exists. False, with errno set, on failure. */
bool file_rename_noreplace(const char *from, const char *to);

/*
 * `path` made absolute against `directory`, without ".", ".." or doubled slashes. The file system
 * is not consulted. NULL when memory runs out.
 */
char *path_normalize(const char *directory, const char *path, struct arena *arena);
/* Whether path_normalize() could have returned this. */
bool path_is_normal(const char *path);
/* Whether its ".." parts lead above the directory that it starts from. */
bool path_climbs_out(const char *path);
/* All before the last slash; "." if there is none. */
char *path_directory(const char *path, struct arena *arena);
