/*
 * An open file that survives the loss of its descriptor.
 *
 * An application may close descriptors that it did not open, and their numbers are then reused for
 * other files. So the number is kept far above those that open() will return next, and before each
 * use the caller checks that the number still refers to the same file.
 */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

#include "lib/base/arena.h"

struct descriptor {
	/* -1 while the file is not open. */
	int number;
	/* For opening the file again. The caller keeps the path alive. */
	const char *path;
	int flags;
	/* The result of the latest fstat(). */
	struct stat status;
};

/* `flags` are open()'s; a new file gets mode 0600. False, with errno set, on failure. */
bool descriptor_open(struct descriptor *descriptor, const char *path, int flags);
/* The same for a new file in `directory`. Its hidden name is allocated in `arena`. */
bool descriptor_open_hidden(struct descriptor *descriptor, const char *directory,
			    struct arena *arena);
/* Whether the number still refers to the file. Refreshes `status`. */
bool descriptor_is_intact(struct descriptor *descriptor);
/* Replaces a descriptor that is not intact. Fails if the path has come to name another file. */
bool descriptor_reopen(struct descriptor *descriptor);
/* Closes the descriptor, unless its number has been reused for another file. */
void descriptor_close(struct descriptor *descriptor);

/* As closefrom(), which glibc lacks before 2.34. Acts on the calling thread's descriptor table. */
void descriptors_close_from(int from);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}
