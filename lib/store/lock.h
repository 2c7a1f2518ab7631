/*
 * The locks on a capture file. They are on the same bytes as SQLite's own, so that sqlite3 can
 * share the file. But they are open file description locks, which the process does not lose when
 * the application closes another descriptor of the same file.
 *
 * Some file systems have no locks, and on others a lock holds only on its own host. A reader there
 * would take the journal of a running writer for that of a dead writer, and roll it back. So a
 * writer also signs its journal with its host and pid, in a part of the header that SQLite leaves
 * unused.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct lock {
	/* An SQLITE_LOCK_ level. */
	int level;
	/* The file system does not support locks, so every request counts as granted. */
	bool is_unsupported;
};

/* False if another connection is in the way. The level may then have risen to PENDING. */
bool lock_raise(struct lock *lock, int fd, int level);
void lock_lower(struct lock *lock, int fd, int level);
/* Takes the locks of the current level again on a new descriptor, as far as that is possible. */
void lock_restore(struct lock *lock, int fd);
/* Whether another connection is in a write transaction. */
bool lock_is_reserved(struct lock *lock, int fd);
/* For a file that a copy has replaced: admits readers again, but keeps the file reserved. */
void lock_retire(struct lock *lock, int fd);

/* The size of a journal's header. SQLite takes it from the sector size that the VFS reports. */
#define JOURNAL_HEADER_SIZE 512

void lock_sign_journal(char header[JOURNAL_HEADER_SIZE]);
/* Whether the journal's signature shows a live writer that the locks cannot show. */
bool lock_has_unseen_writer(const struct lock *lock, const char *journal);
