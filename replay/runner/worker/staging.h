/* The memory through which a launch's data passes between the command and its workers. */
#pragma once

#include <stdint.h>

#include "lib/base/error.h"

/* Where blocks start, and the least gap to leave between them. */
#define STAGING_ALIGNMENT KIB(4)

/* A zeroed stage is empty. It must have been reserved before the workers that use it start. */
struct staging_buffer {
	int fd;
	uint8_t *data;
	uint64_t size;
};

/* From the start of a block to where the next may start. */
static inline uint64_t staging_span(uint64_t size)
{
	return ((size + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT + 1) * STAGING_ALIGNMENT;
}

/* Makes room for `size` bytes, unless the machine cannot spare them. `data` may move. */
int staging_reserve(struct staging_buffer *staging, uint64_t size, struct error *err);
/* For a worker: maps the stage at the size that the command has given it. */
int staging_map(struct staging_buffer *staging, uint64_t size, struct error *err);
/* Faults in pages that are about to be written, which is faster than one at a time. */
void staging_populate(struct staging_buffer *staging, uint64_t offset, uint64_t size);
/* A read just outside a block must not depend on what was replayed before. */
void staging_clear_gaps(struct staging_buffer *staging, uint64_t offset, uint64_t size);
void staging_free(struct staging_buffer *staging);
