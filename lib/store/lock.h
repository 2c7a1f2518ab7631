/*
 * Who may read and write a capture. These are SQLite's own locks on the same bytes, so that sqlite3
 * can share the file, but they belong to the open file rather than to the process.
 *
 * Some file systems have no locks, and on others a lock holds only on its own host. A reader there
 * would take the journal of a running writer for that of a dead one, and roll it back. So a writer
 * also signs its journal, in a part of the header that SQLite leaves unused.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct lock {
	/* An SQLITE_LOCK_ level. */
	int level;
	/* The file system has refused locks as such, and all of them count as granted. */
	bool is_unsupported;
};

/* False if another connection is in the way. The level may then have risen to PENDING. */
bool lock_raise(struct lock *lock, int fd, int level);
void lock_lower(struct lock *lock, int fd, int level);
/* Takes on a new descriptor what the lock had on the last one, as far as that is possible. */
void lock_restore(struct lock *lock, int fd);
/* Whether another connection is in a write transaction. */
bool lock_is_reserved(struct lock *lock, int fd);
/* Leaves a file that has been replaced free for readers, and looking reserved for ever. */
void lock_retire(struct lock *lock, int fd);

/* The size of a journal's header, and so the sector size that SQLite must be told. */
#define JOURNAL_HEADER_SIZE 512

void lock_sign_journal(char header[JOURNAL_HEADER_SIZE]);
/* Whether the journal's writer is at work although the locks cannot show it. */
bool lock_has_unseen_writer(const struct lock *lock, const char *journal);
