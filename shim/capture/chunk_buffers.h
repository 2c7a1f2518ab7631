/*
 * Room for chunks on their way to the writer. The heap would give its pages back and fault them in
 * again all the time. The caller locks.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/content.h"

#define CHUNK_BUFFERS_SIZE MIB(64)

/* Zeroed, it has none as yet. */
struct chunk_buffers {
	char *area;
	size_t fresh;
	void *returned;
};

/* CHUNK_SIZE bytes, or NULL if all are taken. */
void *chunk_buffers_take(struct chunk_buffers *pool);
void chunk_buffers_return(struct chunk_buffers *pool, void *slot);
void chunk_buffers_free(struct chunk_buffers *pool);
