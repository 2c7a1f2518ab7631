/*
 * A pool of buffers for the chunks that wait in the journal. With malloc(), the pages would be
 * returned to the system and faulted in again all the time. The caller does the locking.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/content.h"

#define CHUNK_BUFFERS_SIZE MIB(64)

/* A zeroed struct is an empty pool, which maps its memory on first use. */
struct chunk_buffers {
	char *area;
	size_t fresh;
	void *returned;
};

/* Returns a buffer of CHUNK_SIZE bytes, or NULL if all are taken. */
void *chunk_buffers_take(struct chunk_buffers *pool);
void chunk_buffers_return(struct chunk_buffers *pool, void *slot);
void chunk_buffers_free(struct chunk_buffers *pool);
