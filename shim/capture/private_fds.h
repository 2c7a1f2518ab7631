/*
 * The application may close any descriptor at any moment, and reuse the number for a file of its
 * own. So the shim uses files only on threads that have a private table of descriptors.
 *
 * Where the system refuses that, the table stays shared. The capture is then protected by the
 * checks of lib/base/descriptor.h, and other files are open only for a moment.
 */
#pragma once

#include <stddef.h>

#include "lib/base/arena.h"

/* Gives the calling thread a private table, with none of the application's files in it. */
void private_fds_unshare(void);
/* Runs `work` on a new thread with a private table, and waits for it. */
void private_fds_run(void (*work)(void *context), void *context);
/* Runs file_read() on such a thread. */
char *private_fds_read_file(const char *path, size_t limit, size_t *size, struct arena *arena);
/*
 * Writes to descriptor 2, if that is still the file that the process was started with. The calling
 * thread must have the application's table.
 */
void private_fds_write_stderr(const char *text);
