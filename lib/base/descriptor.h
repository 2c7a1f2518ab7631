/*
 * An open file that survives the loss of its descriptor. Code in somebody else's process must
 * expect its descriptors to be closed, and their numbers to be given to other files. So the number
 * is kept far above those that open() hands out next, and is checked against the file before each
 * use.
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
	/* As of the last check. */
	struct stat status;
};

/* `flags` are open()'s; a new file gets mode 0600. False, with errno set, on failure. */
bool descriptor_open(struct descriptor *descriptor, const char *path, int flags);
/* Likewise makes a new file in `directory`, with a hidden name that the arena holds. */
bool descriptor_open_hidden(struct descriptor *descriptor, const char *directory,
			    struct arena *arena);
/* Whether the number still stands for the file. */
bool descriptor_is_intact(struct descriptor *descriptor);
/* For a descriptor that is not intact. Fails if the path now names another file. */
bool descriptor_reopen(struct descriptor *descriptor);
/* Closes the number only if it is intact. */
void descriptor_close(struct descriptor *descriptor);

/* closefrom(), which glibc lacks before 2.34, for the calling thread's table. */
void descriptors_close_from(int from);

static inline bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}
