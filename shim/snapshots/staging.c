#include "shim/snapshots/staging.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "lib/base/descriptor.h"
#include "shim/capture/own_files.h"
#include "shim/capture/session.h"

#define BUDGET MIB(96)
/* A process may have only so many mappings, so stagings share one of at least this size. */
#define SHEET_SIZE MIB(4)
#define ALIGNMENT 64

/* A mapped file, which is given out from its start on. */
struct sheet {
	char *data;
	size_t size, used;
	atomic_size_t holds;
};

static atomic_size_t in_memory;
/* The one that has room left; held. */
static _Atomic(struct sheet *) open_sheet;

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

/* Sets the sheet's data, unless that fails. */
static void map_file(void *context)
{
	struct sheet *sheet = context;
	const char *directory = session_directory();
	struct descriptor file;
	SCOPED_ARENA(arena);

	/* Not O_TMPFILE, which the file systems of clusters lack. */
	if (!directory || !descriptor_open_hidden(&file, directory, &arena))
		return;
	unlink(file.path);

	void *data = MAP_FAILED;
	if (disk_can_spare(file.number, sheet->size) && descriptor_is_intact(&file) &&
	    posix_fallocate(file.number, 0, (off_t)sheet->size) == 0 && descriptor_is_intact(&file))
		data = mmap(NULL, sheet->size, PROT_READ | PROT_WRITE, MAP_SHARED, file.number, 0);
	descriptor_close(&file);
	sheet->data = data == MAP_FAILED ? NULL : data;
}

static struct sheet *sheet_new(size_t size)
{
	struct sheet *sheet = malloc(sizeof *sheet);

	if (!sheet)
		return NULL;
	*sheet = (struct sheet){NULL, size, 0, 1};
	own_files_run(map_file, sheet);
	if (sheet->data)
		return sheet;
	free(sheet);
	return NULL;
}

static void sheet_drop(struct sheet *sheet)
{
	if (sheet && !--sheet->holds) {
		munmap(sheet->data, sheet->size);
		free(sheet);
	}
}

static void place_in_file(struct staging *staging)
{
	size_t room = (staging->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	struct sheet *sheet = atomic_exchange(&open_sheet, NULL);

	if (!sheet || room > sheet->size - sheet->used) {
		sheet_drop(sheet);
		sheet = sheet_new(MAX(room, SHEET_SIZE));
	}
	if (!sheet)
		return;
	staging->sheet = sheet;
	staging->data = sheet->data + sheet->used;
	sheet->used += room;
	if (sheet->used == sheet->size)
		return;
	sheet->holds++;
	sheet_drop(atomic_exchange(&open_sheet, sheet));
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
	*staging = shape;
	staging->home = staging_is_tight(shape.size) ? HOME_FILE : HOME_HEAP;
	if (staging->home == HOME_FILE)
		place_in_file(staging);
	/* A small one is not given up for want of a file. */
	if (!staging->data && (staging->home == HOME_HEAP || shape.size < CHUNK_SIZE)) {
		staging->home = HOME_HEAP;
		staging->data = malloc(shape.size);
		in_memory += staging->data ? shape.size : 0;
	}
	return staging->data != NULL;
}

void staging_free(struct staging *staging)
{
	if (staging->data && staging->home == HOME_FILE) {
		sheet_drop(staging->sheet);
	} else if (staging->data && staging->home == HOME_HEAP) {
		free(staging->data);
		in_memory -= staging->size;
	}
	staging->data = NULL;
}

void staging_forget(void)
{
	open_sheet = NULL;
}
