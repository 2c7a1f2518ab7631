/* The shared mapping through which a launch's memory passes between cldiverge and its workers. */
#pragma once

#include <stdint.h>

#include "lib/base/error.h"

/* The alignment of blocks, and the smallest gap between two of them. */
#define STAGING_ALIGNMENT KIB(4)

/* Zeroed, it is empty. Call staging_reserve() before a worker starts, which inherits `fd`. */
struct staging_buffer {
	int fd;
	uint8_t *data;
	uint64_t size;
};

/* The distance from the start of a block of `size` bytes to the start of the next. */
static inline uint64_t staging_span(uint64_t size)
{
	return ((size + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT + 1) * STAGING_ALIGNMENT;
}

/* Grows the buffer to `size` bytes, or fails if the machine cannot spare them. `data` may move. */
int staging_reserve(struct staging_buffer *staging, uint64_t size, struct error *err);
/* For a worker: maps the buffer at the size that the parent has given it. */
int staging_map(struct staging_buffer *staging, uint64_t size, struct error *err);
/* Faults in pages that are about to be written, which is faster than one fault for each. */
void staging_populate(struct staging_buffer *staging, uint64_t offset, uint64_t size);
/* Zeroes the gaps around a block, so that a stray read does not depend on earlier launches. */
void staging_clear_gaps(struct staging_buffer *staging, uint64_t offset, uint64_t size);
void staging_free(struct staging_buffer *staging);
