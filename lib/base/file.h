/* Reading, writing and comparing whole files; paths as text. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lib/base/arena.h"
#include "lib/base/error.h"

/* Reads a file or pipe of at most `limit` bytes, and appends a NUL. NULL on failure. */
char *file_read(const char *path, size_t limit, size_t *size, struct arena *arena,
		struct error *err);
/* Whether `text` occurs in a file, such as a library. False for a file of over 64 MiB. */
bool file_contains(const char *path, const char *text);
/* Whether two names lead to one existing file. */
bool file_is_same(const char *a, const char *b);
/* Whether `path` names an empty file or a dangling symbolic link. */
bool file_is_empty_or_dangling(const char *path);
/* The largest file that this process may write (`ulimit -f`), or UINT64_MAX. */
uint64_t file_size_limit(void);
/* False, with errno set, unless every byte was written. */
bool file_write_all(int fd, const void *data, size_t size);
/*
 * Creates a file with mode 0600. Where the file system allows, the name appears only once all data
 * is written. False, with errno set, on failure. An existing file is never touched.
 */
bool file_publish(const char *path, const void *data, size_t size);
/* Renames a file unless `to` exists. False, with errno set, on failure. */
bool file_rename_noreplace(const char *from, const char *to);

/*
 * Makes `path` absolute against `directory`, and removes ".", ".." and doubled slashes. The file
 * system is not consulted. NULL when memory runs out.
 */
char *path_normalize(const char *directory, const char *path, struct arena *arena);
/* Whether `path` has the form that path_normalize() returns. */
bool path_is_normal(const char *path);
/* Whether the ".." parts of a relative path lead above the directory that it starts from. */
bool path_climbs_out(const char *path);
/* The part of `path` before the last slash; "." if there is no slash. */
char *path_directory(const char *path, struct arena *arena);
