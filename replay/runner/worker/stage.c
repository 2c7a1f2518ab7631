#include "replay/runner/worker/stage.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/number.h"
#include "lib/util/free_memory.h"

/*
 * Kernels on a CPU work on the stage itself. One that strays a little got away with it in the
 * application, and does so in the margins. One that strays further hits a fence, so that it
 * crashes at once rather than damage the runtime for a later launch.
 */
#define MARGIN MIB(1)
#define FENCE MIB(32)

/* Linux has had it since 5.14. An older one refuses it, which does no harm. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static void unmap(struct stage *stage)
{
	if (stage->data)
		munmap(stage->data - MARGIN - FENCE, stage->size + 2 * (MARGIN + FENCE));
}

int stage_follow(struct stage *stage, uint64_t size, struct error *err)
{
	if (stage->data && size == stage->size)
		return 0;

	size_t span = size + 2 * (MARGIN + FENCE);
	uint8_t *start = mmap(NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (start == MAP_FAILED)
		return fail(err, "%s", strerror(errno));
	if (mmap(start + FENCE, size + 2 * MARGIN, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
		 stage->fd, 0) == MAP_FAILED) {
		error_set(err, "%s", strerror(errno));
		munmap(start, span);
		return -1;
	}
	madvise(start, span, MADV_DONTFORK);
	unmap(stage);
	stage->data = start + FENCE + MARGIN;
	stage->size = size;
	return 0;
}

int stage_reserve(struct stage *stage, uint64_t size, struct error *err)
{
	if (stage->data && size <= stage->size)
		return 0;

	/* The runtime may need a copy of its own. */
	uint64_t spare = free_memory("") / 2;
	size = (size / MIB(1) + 1) * MIB(1);
	if (size - stage->size > spare)
		return fail(err, "only %s can be spared", number_size(spare + stage->size).text);

	int fd = stage->data ? stage->fd : memfd_create("cldiverge", MFD_CLOEXEC);
	stage->fd = fd;
	if (fd < 0 || ftruncate(fd, (off_t)(size + 2 * MARGIN)) != 0)
		error_set(err, "%s", strerror(errno));
	else if (stage_follow(stage, size, err) == 0)
		return 0;
	if (!stage->data && fd >= 0)
		close(fd);
	return -1;
}

void stage_populate(struct stage *stage, uint64_t place, uint64_t size)
{
	madvise(stage->data + place, size, MADV_POPULATE_WRITE);
}

void stage_clear_gaps(struct stage *stage, uint64_t place, uint64_t size)
{
	memset(stage->data + place - STAGE_ALIGNMENT, 0, STAGE_ALIGNMENT);
	memset(stage->data + place + size, 0, stage_room(size) - size);
}

void stage_free(struct stage *stage)
{
	if (stage->data)
		close(stage->fd);
	unmap(stage);
	*stage = (struct stage){0};
}
