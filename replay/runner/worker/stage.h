/* The memory through which a launch's data passes between the command and its workers. */
#pragma once

#include <stdint.h>

#include "lib/base/error.h"

/* Where blocks start, and the least gap to leave between them. */
#define STAGE_ALIGNMENT KIB(4)

/* A zeroed stage is empty. It must have been reserved before the workers that use it start. */
struct stage {
	int fd;
	uint8_t *data;
	uint64_t size;
};

/* From the start of a block to where the next may start. */
static inline uint64_t stage_room(uint64_t size)
{
	return ((size + STAGE_ALIGNMENT - 1) / STAGE_ALIGNMENT + 1) * STAGE_ALIGNMENT;
}

/* Makes room for `size` bytes, unless the machine cannot spare them. `data` may move. */
int stage_reserve(struct stage *stage, uint64_t size, struct error *err);
/* For a worker: maps the stage at the size that the command has given it. */
int stage_follow(struct stage *stage, uint64_t size, struct error *err);
/* Faults in pages that are about to be written, which is faster than one at a time. */
void stage_populate(struct stage *stage, uint64_t place, uint64_t size);
/* A read just outside a block must not depend on what was replayed before. */
void stage_clear_gaps(struct stage *stage, uint64_t place, uint64_t size);
void stage_free(struct stage *stage);
