#include "replay/runner/worker/staging.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/base/number.h"
#include "lib/util/free_memory.h"

/*
 * Kernels on a CPU work on the staging buffer itself. A kernel that strays a little got away with
 * it in the application, and does so here in the margins. A kernel that strays further hits an
 * inaccessible fence, so that it crashes at once rather than damage the driver for a later launch.
 */
#define MARGIN MIB(1)
#define FENCE MIB(32)

/* New in Linux 5.14. Older versions refuse the advice, which does no harm. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

static void unmap(struct staging_buffer *staging)
{
	if (staging->data)
		munmap(staging->data - MARGIN - FENCE, staging->size + 2 * (MARGIN + FENCE));
}

int staging_map(struct staging_buffer *staging, uint64_t size, struct error *err)
{
	if (staging->data && size == staging->size)
		return 0;

	size_t span = size + 2 * (MARGIN + FENCE);
	uint8_t *start = mmap(NULL, span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (start == MAP_FAILED)
		return fail(err, "%s", strerror(errno));
	if (mmap(start + FENCE, size + 2 * MARGIN, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
		 staging->fd, 0) == MAP_FAILED) {
		error_set(err, "%s", strerror(errno));
		munmap(start, span);
		return -1;
	}
	madvise(start, span, MADV_DONTFORK);
	unmap(staging);
	staging->data = start + FENCE + MARGIN;
	staging->size = size;
	return 0;
}

int staging_reserve(struct staging_buffer *staging, uint64_t size, struct error *err)
{
	if (staging->data && size <= staging->size)
		return 0;

	/* Half is left for the driver, which may need a copy of its own. */
	uint64_t spare = free_memory("") / 2;
	size = (size / MIB(1) + 1) * MIB(1);
	if (size - staging->size > spare)
		return fail(err, "only %s can be spared", number_size(spare + staging->size).text);

	int fd = staging->data ? staging->fd : memfd_create("cldiverge", MFD_CLOEXEC);
	staging->fd = fd;
	if (fd < 0 || ftruncate(fd, (off_t)(size + 2 * MARGIN)) != 0)
		error_set(err, "%s", strerror(errno));
	else if (staging_map(staging, size, err) == 0)
		return 0;
	if (!staging->data && fd >= 0)
		close(fd);
	return -1;
}

void staging_populate(struct staging_buffer *staging, uint64_t offset, uint64_t size)
{
	madvise(staging->data + offset, size, MADV_POPULATE_WRITE);
}

void staging_clear_gaps(struct staging_buffer *staging, uint64_t offset, uint64_t size)
{
	assert(offset >= STAGING_ALIGNMENT && offset + staging_span(size) <= staging->size);
	memset(staging->data + offset - STAGING_ALIGNMENT, 0, STAGING_ALIGNMENT);
	memset(staging->data + offset + size, 0, staging_span(size) - size);
}

void staging_free(struct staging_buffer *staging)
{
	if (staging->data)
		close(staging->fd);
	unmap(staging);
	*staging = (struct staging_buffer){0};
}
