/* SQLite's locking protocol on F_OFD_SETLK, and the signature in the journal. */
#include "lib/store/lock.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "lib/base/host_name.h"

/* SQLite's lock-byte page. */
#define PENDING_BYTE 0x40000000
#define RESERVED_BYTE (PENDING_BYTE + 1)
#define SHARED_FIRST (PENDING_BYTE + 2)
#define SHARED_SIZE 510

/* A writer on another host counts as dead once its journal has not changed for this long. */
#define STALE_JOURNAL_S 20

#define SIGNATURE_MAGIC "cldiverge"
#define SIGNATURE_OFFSET 256

struct signature {
	char magic[12];
	/* Big-endian. */
	uint32_t pid;
	struct host_name host;
};

/* False only if another connection holds the range. */
static bool lock_fcntl(struct lock *lock, int fd, int command, struct flock *range)
{
	if (lock->is_unsupported || fcntl(fd, command, range) == 0)
		return true;
	if (errno == EAGAIN || errno == EACCES || errno == EINTR)
		return false;
	/* EBADF means a read-only or closed descriptor, not a file system without locks. */
	lock->is_unsupported = errno != EBADF;
	return true;
}

static bool set_range(struct lock *lock, int fd, short type, off_t start, off_t length)
{
	return lock_fcntl(lock, fd, F_OFD_SETLK,
			  &(struct flock){.l_type = type, .l_start = start, .l_len = length});
}

static bool take_shared(struct lock *lock, int fd)
{
	/* A writer that holds the pending byte admits no new reader. */
	bool is_shared = set_range(lock, fd, F_RDLCK, PENDING_BYTE, 1) &&
			 set_range(lock, fd, F_RDLCK, SHARED_FIRST, SHARED_SIZE);

	set_range(lock, fd, F_UNLCK, PENDING_BYTE, 1);
	return is_shared;
}

static bool take_exclusive(struct lock *lock, int fd)
{
	if (!set_range(lock, fd, F_WRLCK, PENDING_BYTE, 1))
		return false;
	lock->level = SQLITE_LOCK_PENDING;
	return set_range(lock, fd, F_WRLCK, SHARED_FIRST, SHARED_SIZE);
}

bool lock_raise(struct lock *lock, int fd, int level)
{
	if (level <= lock->level)
		return true;

	bool is_granted;
	if (level == SQLITE_LOCK_SHARED)
		is_granted = take_shared(lock, fd);
	else if (level == SQLITE_LOCK_RESERVED)
		is_granted = set_range(lock, fd, F_WRLCK, RESERVED_BYTE, 1);
	else
		is_granted = take_exclusive(lock, fd);
	if (is_granted)
		lock->level = level;
	return is_granted;
}

void lock_lower(struct lock *lock, int fd, int level)
{
	if (level >= lock->level)
		return;
	set_range(lock, fd, level == SQLITE_LOCK_SHARED ? F_RDLCK : F_UNLCK, SHARED_FIRST,
		  SHARED_SIZE);
	if (lock->level > SQLITE_LOCK_SHARED)
		set_range(lock, fd, F_UNLCK, PENDING_BYTE, 2);
	lock->level = level;
}

void lock_restore(struct lock *lock, int fd)
{
	if (lock->level >= SQLITE_LOCK_SHARED)
		take_shared(lock, fd);
	if (lock->level >= SQLITE_LOCK_RESERVED)
		set_range(lock, fd, F_WRLCK, RESERVED_BYTE, 1);
	if (lock->level == SQLITE_LOCK_EXCLUSIVE)
		take_exclusive(&(struct lock){0}, fd);
}

bool lock_is_reserved(struct lock *lock, int fd)
{
	struct flock range = {.l_type = F_WRLCK, .l_start = RESERVED_BYTE, .l_len = 1};

	lock_fcntl(lock, fd, F_OFD_GETLK, &range);
	return !lock->is_unsupported && range.l_type != F_UNLCK;
}

void lock_retire(struct lock *lock, int fd)
{
	set_range(lock, fd, F_UNLCK, PENDING_BYTE, 1);
}

static struct signature own_signature(void)
{
	return (struct signature){SIGNATURE_MAGIC, htobe32((uint32_t)getpid()), host_name()};
}

void lock_sign_journal(char header[JOURNAL_HEADER_SIZE])
{
	struct signature signature = own_signature();

	memcpy(header + SIGNATURE_OFFSET, &signature, sizeof signature);
}

bool lock_has_unseen_writer(const struct lock *lock, const char *journal)
{
	struct descriptor file;
	struct signature found;

	if (!descriptor_open(&file, journal, O_RDONLY))
		return false;

	ssize_t size = pread(file.number, &found, sizeof found, SIGNATURE_OFFSET);
	descriptor_close(&file);
	if (size != sizeof found ||
	    memcmp(found.magic, SIGNATURE_MAGIC, sizeof SIGNATURE_MAGIC) != 0)
		return false;

	struct signature own = own_signature();
	if (memcmp(found.host.text, own.host.text, sizeof own.host.text) != 0)
		return llabs(time(NULL) - file.status.st_mtime) < STALE_JOURNAL_S;

	pid_t pid = (pid_t)be32toh(found.pid);
	return lock->is_unsupported && pid > 0 && (kill(pid, 0) == 0 || errno == EPERM);
}
