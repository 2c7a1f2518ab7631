/* Allocates stagings on the heap, or in spill files beside the capture. */
#include "shim/snapshots/staging.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "shim/capture/private_fds.h"
#include "shim/capture/session.h"

#define BUDGET MIB(96)
/* A process may have only so many mappings, so stagings share files of at least this size. */
#define SPILL_FILE_SIZE MIB(4)
#define ALIGNMENT 64

/* A mapped file, which is handed out from its start on. */
struct spill_file {
	char *data;
	size_t size, used;
	atomic_size_t holds;
};

static atomic_size_t in_memory;
/* The spill file that has room left; held. */
static _Atomic(struct spill_file *) open_spill;

bool staging_exceeds_budget(size_t size)
{
	return in_memory + size > BUDGET;
}

/* Leaves a wide margin: the same bytes will go into the capture, and the application writes too. */
static bool disk_can_spare(int fd, size_t size)
{
	struct statvfs disk;
	struct rlimit limit;

	return fstatvfs(fd, &disk) == 0 && (uint64_t)disk.f_bavail * disk.f_frsize / 4 > size &&
	       getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/* Sets the spill file's `data`, which is NULL on failure. */
static void map_file(void *context)
{
	struct spill_file *spill = context;
	const char *directory = session_directory();
	struct descriptor file;
	SCOPED_ARENA(arena);

	/* O_TMPFILE would be simpler, but the file systems of clusters lack it. */
	if (!directory || !descriptor_open_hidden(&file, directory, &arena))
		return;
	unlink(file.path);

	void *data = MAP_FAILED;
	if (disk_can_spare(file.number, spill->size) && descriptor_is_intact(&file) &&
	    posix_fallocate(file.number, 0, (off_t)spill->size) == 0 && descriptor_is_intact(&file))
		data = mmap(NULL, spill->size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number, 0);
	descriptor_close(&file);
	spill->data = data == MAP_FAILED ? NULL : data;
}

static struct spill_file *spill_file_new(size_t size)
{
	struct spill_file *spill = malloc(sizeof *spill);

	if (!spill)
		return NULL;
	*spill = (struct spill_file){NULL, size, 0, 1};
	private_fds_run(map_file, spill);
	if (spill->data)
		return spill;
	free(spill);
	return NULL;
}

static void spill_file_drop(struct spill_file *spill)
{
	if (spill && !--spill->holds) {
		munmap(spill->data, spill->size);
		free(spill);
	}
}

static void place_in_file(struct staging *staging)
{
	size_t room = (staging->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	struct spill_file *spill = atomic_exchange(&open_spill, NULL);

	if (!spill || room > spill->size - spill->used) {
		spill_file_drop(spill);
		spill = spill_file_new(MAX(room, SPILL_FILE_SIZE));
	}
	if (!spill)
		return;
	staging->spill = spill;
	staging->data = spill->data + spill->used;
	spill->used += room;
	if (spill->used == spill->size)
		return;
	spill->holds++;
	spill_file_drop(atomic_exchange(&open_spill, spill));
}

struct staging staging_shape(uint64_t size, uint64_t digest_count)
{
	return (struct staging){
		.size = size - digest_count * (CHUNK_SIZE - sizeof(struct digest)),
		.storage = STAGING_BORROWED,
		.digest_count = digest_count,
	};
}

bool staging_allocate(struct staging *staging, struct staging shape)
{
	*staging = shape;
	staging->storage = staging_exceeds_budget(shape.size) ? STAGING_FILE : STAGING_HEAP;
	if (staging->storage == STAGING_FILE)
		place_in_file(staging);
	/* A small staging goes on the heap, beyond the budget, if no file can be had. */
	if (!staging->data && (staging->storage == STAGING_HEAP || shape.size < CHUNK_SIZE)) {
		staging->storage = STAGING_HEAP;
		staging->data = malloc(shape.size);
		in_memory += staging->data ? shape.size : 0;
	}
	return staging->data != NULL;
}

void staging_free(struct staging *staging)
{
	if (staging->data && staging->storage == STAGING_FILE) {
		spill_file_drop(staging->spill);
	} else if (staging->data && staging->storage == STAGING_HEAP) {
		free(staging->data);
		in_memory -= staging->size;
	}
	staging->data = NULL;
}

void staging_reset_in_child(void)
{
	open_spill = NULL;
}
