/* Opens files under high descriptor numbers, and recognises them by device and inode. */
#include "lib/base/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "lib/base/base.h"
#include "lib/base/clock.h"

/* The usual limit on open files is 1,024. */
#define HIGH_NUMBER 768
/* Another thread can close a new descriptor before it has been moved to a high number. */
#define MAX_OPEN_TRIES 100

bool descriptor_is_intact(struct descriptor *descriptor)
{
	struct stat status;

	if (fstat(descriptor->number, &status) < 0 || !is_same_file(&status, &descriptor->status))
		return false;
	descriptor->status = status;
	return true;
}

void descriptor_close(struct descriptor *descriptor)
{
	if (descriptor_is_intact(descriptor))
		close(descriptor->number);
	descriptor->number = -1;
}

static void move_to_high_number(struct descriptor *descriptor)
{
	struct rlimit limit = {0};

	getrlimit(RLIMIT_NOFILE, &limit);

	int high = fcntl(descriptor->number, F_DUPFD_CLOEXEC,
			 (int)MIN(HIGH_NUMBER, limit.rlim_cur / 4 * 3));
	if (high >= 0) {
		descriptor_close(descriptor);
		descriptor->number = high;
	}
}

bool descriptor_open(struct descriptor *descriptor, const char *path, int flags)
{
	*descriptor = (struct descriptor){.path = path, .flags = flags & ~(O_CREAT | O_EXCL)};
	for (unsigned i = 0; i < MAX_OPEN_TRIES; i++) {
		/* Without O_NONBLOCK, open() would hang if the path named a FIFO. */
		descriptor->number = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0600);
		if (descriptor->number < 0)
			return false;
		flags = descriptor->flags;
		if (stat(path, &descriptor->status) < 0 &&
		    fstat(descriptor->number, &descriptor->status) < 0)
			continue;
		if (descriptor_is_intact(descriptor))
			move_to_high_number(descriptor);
		if (descriptor_is_intact(descriptor))
			return true;
	}
	descriptor->number = -1;
	errno = EBADF;
	return false;
}

bool descriptor_open_hidden(struct descriptor *descriptor, const char *directory,
			    struct arena *arena)
{
	const char *path;

	*descriptor = (struct descriptor){.number = -1};
	while ((path = arena_printf(arena, "%s/.cldiverge-%x-%" PRIx64, directory,
				    (unsigned)getpid(), clock_ns()))) {
		if (descriptor_open(descriptor, path, O_RDWR | O_CREAT | O_EXCL))
			return true;
		if (errno != EEXIST)
			return false;
	}
	errno = ENOMEM;
	return false;
}

bool descriptor_reopen(struct descriptor *descriptor)
{
	struct descriptor again;

	if (!descriptor_open(&again, descriptor->path, descriptor->flags))
		return false;
	if (!is_same_file(&again.status, &descriptor->status)) {
		descriptor_close(&again);
		errno = ESTALE;
		return false;
	}
	*descriptor = again;
	return true;
}

void descriptors_close_from(int from)
{
	DIR *list = opendir("/proc/thread-self/fd");

	if (!list) {
		for (long fd = from, end = sysconf(_SC_OPEN_MAX); fd < end; fd++)
			close((int)fd);
		return;
	}
	for (const struct dirent *entry; (entry = readdir(list));) {
		int fd = (int)strtol(entry->d_name, NULL, 10);

		if (fd >= from && fd != dirfd(list))
			close(fd);
	}
	closedir(list);
}
