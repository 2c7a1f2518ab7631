/* One mapping, handed out from its start. Returned buffers form a free list. */
#include "shim/capture/chunk_buffers.h"

#include <sys/mman.h>

static char *map_area(void)
{
	char *area = mmap(NULL, CHUNK_BUFFERS_SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED)
		return NULL;
	madvise(area, CHUNK_BUFFERS_SIZE, MADV_HUGEPAGE);
	return area;
}

void *chunk_buffers_take(struct chunk_buffers *pool)
{
	void *slot = pool->returned;

	if (slot) {
		memcpy(&pool->returned, slot, sizeof pool->returned);
		return slot;
	}
	if (!pool->area)
		pool->area = map_area();
	if (!pool->area || pool->fresh == CHUNK_BUFFERS_SIZE)
		return NULL;
	pool->fresh += CHUNK_SIZE;
	return pool->area + pool->fresh - CHUNK_SIZE;
}

void chunk_buffers_return(struct chunk_buffers *pool, void *slot)
{
	memcpy(slot, &pool->returned, sizeof pool->returned);
	pool->returned = slot;
}

void chunk_buffers_free(struct chunk_buffers *pool)
{
	if (pool->area)
		munmap(pool->area, CHUNK_BUFFERS_SIZE);
	*pool = (struct chunk_buffers){0};
}
