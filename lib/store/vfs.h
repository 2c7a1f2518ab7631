/*
 * How SQLite reaches a capture and its journal. SQLite's own way falls short in three things:
 *
 * - It trusts its descriptors, which a recorded application may close (lib/base/descriptor.h).
 * - It needs a file system with locks (lib/store/lock.h).
 * - It lets a reader hold up the writer without limit. Here a writer that has waited about as long
 *   as a copy would take makes that copy, renames it over the capture and carries on there. The
 *   reader keeps the old file, which no longer changes.
 */
#pragma once

#include <sqlite3.h>

/* For sqlite3_open_v2(). */
const char *vfs_name(void);
/* In a forked child: lets go of the parent's file, and leaves its locks to the parent. */
void vfs_disown(sqlite3_file *file);
