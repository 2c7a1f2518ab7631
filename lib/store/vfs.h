/*
 * The SQLite VFS through which a capture and its journal are read and written. SQLite's default VFS
 * falls short in three ways:
 *
 * - It trusts its descriptors, which a recorded application may close (lib/base/descriptor.h).
 * - It needs a file system with locks (lib/store/lock.h).
 * - It lets a reader hold up the writer without limit. Here a writer that has waited about as
 *   long as a copy would take makes that copy, renames it over the capture and carries on
 *   there. The reader keeps the old file, which no longer changes.
 */
#pragma once

#include <sqlite3.h>

/* For sqlite3_open_v2(). */
const char *vfs_name(void);
/* For a forked child: closes the parent's file, and leaves the parent's locks in place. */
void vfs_disown(sqlite3_file *file);
