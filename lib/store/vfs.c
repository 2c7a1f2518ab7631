/* The methods of the VFS. Files other than a capture or its journal go to SQLite's "unix" VFS. */
#include "lib/store/vfs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/clock.h"
#include "lib/base/descriptor.h"
#include "lib/base/file.h"
#include "lib/store/lock.h"

/* A writer waits this long for readers, and one nanosecond more for each byte of the file. */
#define READER_GRACE_NS (200 * NS_PER_MS)
#define READER_POLL_NS (2 * NS_PER_MS)

struct vfs_file {
	sqlite3_file base;
	struct descriptor descriptor;
	/* The file that the latest copy replaced. It stays open to keep its lock. */
	struct descriptor retired;
	/* The path of the capture's journal. Empty if this file is the journal. */
	char journal[PATH_MAX + sizeof "-journal"];
	struct lock lock;
	/* The file's modification time at the start of the transaction. */
	struct timespec changed;
	bool was_synced;
	/* No copy could be made, so the writer goes on in place until the readers have left. */
	bool ignores_readers;
	int last_errno;
};

static sqlite3_vfs *system_vfs, own_vfs;

/* The file's descriptor, reopened if the application has closed it. -1, with errno set, if lost. */
static int live_descriptor(struct vfs_file *file)
{
	if (descriptor_is_intact(&file->descriptor))
		return file->descriptor.number;
	if (!descriptor_reopen(&file->descriptor))
		return -1;
	lock_restore(&file->lock, file->descriptor.number);
	return file->descriptor.number;
}

/* After a failed system call: whether a signal, or the loss of the descriptor, was the cause. */
static bool is_worth_retrying(struct vfs_file *file)
{
	int error_number = errno;
	bool is_lost = error_number == EBADF && !descriptor_is_intact(&file->descriptor);

	errno = error_number;
	return is_lost || error_number == EINTR;
}

/* Evaluates `call`, a system call on `fd`. Repeats it after a signal or a lost descriptor. */
#define ON_DESCRIPTOR(file, call) \
	__extension__({ \
		int fd; \
		ssize_t result; \
		do { \
			fd = live_descriptor(file); \
			result = fd < 0 ? -1 : (call); \
		} while (result < 0 && fd >= 0 && is_worth_retrying(file)); \
		result; \
	})

static int io_error(struct vfs_file *file, int code)
{
	file->last_errno = errno;
	return errno == ENOSPC ? SQLITE_FULL : code;
}

static int file_close(sqlite3_file *base)
{
	struct vfs_file *file = (struct vfs_file *)base;

	descriptor_close(&file->descriptor);
	descriptor_close(&file->retired);
	return SQLITE_OK;
}

void vfs_disown(sqlite3_file *file)
{
	file_close(file);
}

static int file_read_at(sqlite3_file *base, void *data, int size, sqlite3_int64 offset)
{
	struct vfs_file *file = (struct vfs_file *)base;

	for (char *at = data, *end = at + size; at < end;) {
		ssize_t got = ON_DESCRIPTOR(file, pread(fd, at, (size_t)(end - at), offset));

		if (got < 0)
			return io_error(file, SQLITE_IOERR_READ);
		if (!got) {
			memset(at, 0, (size_t)(end - at));
			return SQLITE_IOERR_SHORT_READ;
		}
		at += got;
		offset += got;
	}

	/* Without locks a writer can change the file meanwhile, which would look like damage. */
	bool changed_meanwhile = file->lock.is_unsupported &&
				 file->lock.level == SQLITE_LOCK_SHARED &&
				 clock_nanoseconds(file->changed) !=
					 clock_nanoseconds(file->descriptor.status.st_mtim);
	return changed_meanwhile ? SQLITE_BUSY : SQLITE_OK;
}

static int file_write_at(sqlite3_file *base, const void *data, int size, sqlite3_int64 offset)
{
	struct vfs_file *file = (struct vfs_file *)base;
	char header[JOURNAL_HEADER_SIZE];

	if (!*file->journal && !offset && size == sizeof header) {
		data = memcpy(header, data, sizeof header);
		lock_sign_journal(header);
	}
	for (const char *at = data, *end = at + size; at < end;) {
		ssize_t wrote = ON_DESCRIPTOR(file, pwrite(fd, at, (size_t)(end - at), offset));

		if (wrote <= 0)
			return wrote ? io_error(file, SQLITE_IOERR_WRITE) : SQLITE_FULL;
		at += wrote;
		offset += wrote;
	}
	return SQLITE_OK;
}

static int file_truncate(sqlite3_file *base, sqlite3_int64 size)
{
	struct vfs_file *file = (struct vfs_file *)base;

	if (ON_DESCRIPTOR(file, ftruncate(fd, size)) < 0)
		return io_error(file, SQLITE_IOERR_TRUNCATE);
	return SQLITE_OK;
}

/* Makes the creation or removal of a file durable, if the file system can. */
static void sync_directory(const char *path)
{
	SCOPED_ARENA(arena);
	const char *name = path_directory(path, &arena);
	struct descriptor directory;

	if (name && descriptor_open(&directory, name, O_RDONLY | O_DIRECTORY)) {
		fsync(directory.number);
		descriptor_close(&directory);
	}
}

static int file_sync(sqlite3_file *base, int flags)
{
	struct vfs_file *file = (struct vfs_file *)base;

	(void)flags;
	if (ON_DESCRIPTOR(file, fdatasync(fd)) < 0 && errno != EINVAL)
		return io_error(file, SQLITE_IOERR_FSYNC);
	if (!file->was_synced)
		sync_directory(file->descriptor.path);
	file->was_synced = true;
	return SQLITE_OK;
}

static int file_size(sqlite3_file *base, sqlite3_int64 *size)
{
	struct vfs_file *file = (struct vfs_file *)base;

	if (live_descriptor(file) < 0)
		return io_error(file, SQLITE_IOERR_FSTAT);
	*size = file->descriptor.status.st_size;
	return SQLITE_OK;
}

/* Whether the path has come to name another file. Any journal then belongs to that other file. */
static bool was_replaced(const struct vfs_file *file)
{
	struct stat named;

	return stat(file->descriptor.path, &named) < 0 ||
	       !is_same_file(&named, &file->descriptor.status);
}

/* Fails if the copy would take over half of the free disk space. */
static bool copy_into(struct vfs_file *file, struct descriptor *copy)
{
	off_t size = file->descriptor.status.st_size;
	struct statvfs disk;

	if (fstatvfs(copy->number, &disk) == 0 && disk.f_blocks &&
	    (uint64_t)disk.f_bavail * disk.f_frsize / 2 < (uint64_t)size)
		return false;
	fchmod(copy->number, file->descriptor.status.st_mode & 0777);
	for (off_t at = 0; at < size;)
		if (!descriptor_is_intact(copy) ||
		    ON_DESCRIPTOR(file, sendfile(copy->number, fd, &at, MIB(64))) <= 0)
			return false;
	return !file->was_synced || fdatasync(copy->number) == 0;
}

/* The transaction has not changed the file yet, so the copy is the capture as last committed. */
static bool move_to_copy(struct vfs_file *file)
{
	const char *path = file->descriptor.path;
	SCOPED_ARENA(arena);
	const char *directory = path_directory(path, &arena);
	struct descriptor copy;

	if (!directory || was_replaced(file) || !descriptor_open_hidden(&copy, directory, &arena))
		return false;
	lock_restore(&(struct lock){.level = SQLITE_LOCK_EXCLUSIVE}, copy.number);
	if (!copy_into(file, &copy) || rename(copy.path, path) < 0) {
		descriptor_close(&copy);
		unlink(copy.path);
		return false;
	}
	/* The old file stays reserved, or its readers would roll back the new file's journal. */
	lock_retire(&file->lock, file->descriptor.number);
	descriptor_close(&file->retired);
	file->retired = file->descriptor;
	file->descriptor = copy;
	file->descriptor.path = path;
	return true;
}

/* Always succeeds, since the recording matters more than a reader's query. */
static void lock_despite_readers(struct vfs_file *file)
{
	uint64_t deadline =
		clock_ns() + READER_GRACE_NS + (uint64_t)file->descriptor.status.st_size;
	struct timespec pause = clock_timespec(READER_POLL_NS);

	while (!lock_raise(&file->lock, live_descriptor(file), SQLITE_LOCK_EXCLUSIVE)) {
		if (file->ignores_readers || clock_ns() >= deadline) {
			if (!file->ignores_readers && !move_to_copy(file))
				file->ignores_readers = true;
			file->lock.level = SQLITE_LOCK_EXCLUSIVE;
			return;
		}
		nanosleep(&pause, NULL);
	}
	file->ignores_readers = false;
}

static int file_lock(sqlite3_file *base, int level)
{
	struct vfs_file *file = (struct vfs_file *)base;
	int held = file->lock.level;

	if (live_descriptor(file) < 0)
		return io_error(file, SQLITE_IOERR_LOCK);
	if (level == SQLITE_LOCK_EXCLUSIVE && held == SQLITE_LOCK_RESERVED) {
		lock_despite_readers(file);
		return SQLITE_OK;
	}
	if (!lock_raise(&file->lock, file->descriptor.number, level))
		return SQLITE_BUSY;

	/*
	 * SQLite skips RESERVED only to roll back a journal, which is safe only if its writer is
	 * dead.
	 */
	bool rolls_back = level == SQLITE_LOCK_EXCLUSIVE && held == SQLITE_LOCK_SHARED;
	if ((rolls_back && access(file->journal, F_OK) < 0) ||
	    ((rolls_back || held == SQLITE_LOCK_NONE) &&
	     lock_has_unseen_writer(&file->lock, file->journal))) {
		lock_lower(&file->lock, file->descriptor.number, held);
		return SQLITE_BUSY;
	}
	if (held == SQLITE_LOCK_NONE && descriptor_is_intact(&file->descriptor))
		file->changed = file->descriptor.status.st_mtim;
	return SQLITE_OK;
}

static int file_unlock(sqlite3_file *base, int level)
{
	struct vfs_file *file = (struct vfs_file *)base;

	lock_lower(&file->lock, live_descriptor(file), level);
	file->changed = file->descriptor.status.st_mtim;
	return SQLITE_OK;
}

static int file_is_reserved(sqlite3_file *base, int *is_reserved)
{
	struct vfs_file *file = (struct vfs_file *)base;

	*is_reserved = file->lock.level >= SQLITE_LOCK_RESERVED ||
		       lock_is_reserved(&file->lock, live_descriptor(file)) || was_replaced(file) ||
		       lock_has_unseen_writer(&file->lock, file->journal);
	return SQLITE_OK;
}

static int file_control(sqlite3_file *base, int request, void *answer)
{
	struct vfs_file *file = (struct vfs_file *)base;

	if (request == SQLITE_FCNTL_LAST_ERRNO)
		*(int *)answer = file->last_errno;
	else if (request == SQLITE_FCNTL_HAS_MOVED)
		*(int *)answer = was_replaced(file);
	else
		return SQLITE_NOTFOUND;
	return SQLITE_OK;
}

static int sector_size(sqlite3_file *base)
{
	(void)base;
	return JOURNAL_HEADER_SIZE;
}

static int characteristics(sqlite3_file *base)
{
	(void)base;
	return SQLITE_IOCAP_POWERSAFE_OVERWRITE;
}

static const sqlite3_io_methods methods = {
	.iVersion = 1,
	.xClose = file_close,
	.xRead = file_read_at,
	.xWrite = file_write_at,
	.xTruncate = file_truncate,
	.xSync = file_sync,
	.xFileSize = file_size,
	.xLock = file_lock,
	.xUnlock = file_unlock,
	.xCheckReservedLock = file_is_reserved,
	.xFileControl = file_control,
	.xSectorSize = sector_size,
	.xDeviceCharacteristics = characteristics,
};

static int vfs_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *base, int flags, int *got)
{
	struct vfs_file *file = (struct vfs_file *)base;
	int how = O_NOFOLLOW | (flags & SQLITE_OPEN_CREATE ? O_CREAT : 0);

	(void)vfs;
	if (!path || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_MAIN_JOURNAL)))
		return system_vfs->xOpen(system_vfs, path, base, flags, got);
	*file = (struct vfs_file){.retired.number = -1};
	if (flags & SQLITE_OPEN_MAIN_DB)
		snprintf(file->journal, sizeof file->journal, "%s-journal", path);
	if (!(flags & SQLITE_OPEN_READWRITE) ||
	    !descriptor_open(&file->descriptor, path, how | O_RDWR)) {
		if (flags & SQLITE_OPEN_CREATE ||
		    !descriptor_open(&file->descriptor, path, how | O_RDONLY))
			return SQLITE_CANTOPEN;
		flags = (flags & ~SQLITE_OPEN_READWRITE) | SQLITE_OPEN_READONLY;
	}
	if (got)
		*got = flags;
	base->pMethods = &methods;
	return SQLITE_OK;
}

static int vfs_delete(sqlite3_vfs *vfs, const char *path, int durably)
{
	(void)vfs;
	if (unlink(path) < 0 && errno != ENOENT)
		return SQLITE_IOERR_DELETE;
	if (durably)
		sync_directory(path);
	return SQLITE_OK;
}

static void register_vfs(void)
{
	system_vfs = sqlite3_vfs_find("unix");
	if (!system_vfs)
		return;
	own_vfs = *system_vfs;
	own_vfs.szOsFile = MAX(system_vfs->szOsFile, (int)sizeof(struct vfs_file));
	own_vfs.zName = "cldiverge";
	own_vfs.xOpen = vfs_open;
	own_vfs.xDelete = vfs_delete;
	sqlite3_vfs_register(&own_vfs, 0);
}

const char *vfs_name(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, register_vfs);
	return own_vfs.zName;
}
