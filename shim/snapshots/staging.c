#include "shim/snapshots/staging.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "shim/capture/session.h"

#define BUDGET MIB(96)

static atomic_size_t in_memory;

bool staging_is_tight(size_t size)
{
	return in_memory + size > BUDGET;
}

/* The same bytes will go into the capture, beside whatever the application writes. */
static bool disk_can_spare(int fd, size_t size)
{
	struct statvfs disk;
	struct rlimit limit;

	return fstatvfs(fd, &disk) == 0 && (uint64_t)disk.f_bavail * disk.f_frsize / 4 > size &&
	       getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

static void *map_file(size_t size)
{
	const char *directory = session_directory();
	int fd = directory ? open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600) : -1;
	void *data = MAP_FAILED;

	if (fd < 0)
		return NULL;
	if (disk_can_spare(fd, size) && posix_fallocate(fd, 0, (off_t)size) == 0)
		data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	close(fd);
	return data == MAP_FAILED ? NULL : data;
}

struct staging staging_shape(uint64_t size, uint64_t digested)
{
	return (struct staging){
		.size = size - digested * (CHUNK_SIZE - sizeof(struct digest)),
		.home = HOME_BORROWED,
		.digested = digested,
	};
}

bool staging_allocate(struct staging *staging, struct staging shape)
{
	size_t size = shape.size;
	/* A process may have only so many mappings, so small pieces stay on the heap. */
	bool in_file = staging_is_tight(size) && size >= CHUNK_SIZE;

	*staging = (struct staging){in_file ? map_file(size) : malloc(size), size,
				    in_file ? HOME_FILE : HOME_HEAP, shape.digested};
	if (staging->data && !in_file)
		in_memory += size;
	return staging->data != NULL;
}

void staging_free(struct staging *staging)
{
	if (staging->data && staging->home == HOME_FILE) {
		munmap(staging->data, staging->size);
	} else if (staging->data && staging->home == HOME_HEAP) {
		free(staging->data);
		in_memory -= staging->size;
	}
	staging->data = NULL;
}
