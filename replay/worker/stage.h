/* The memory through which a launch's data passes between the command and its workers. */
#pragma once

#include <stdint.h>

#include "base/error.h"

/* Where blocks start, and the least gap to leave between them. */
#define STAGE_ALIGNMENT KIB(4)

/* A zeroed stage is empty. It must have been reserved before the workers that use it start. */
struct stage {
	int fd;
	uint8_t *data;
	uint64_t size;
};

/* Makes room for `size` bytes, unless the machine cannot spare them. `data` may move. */
int stage_reserve(struct stage *stage, uint64_t size, struct error *err);
/* For a worker: maps the stage at the size that the command has given it. */
int stage_follow(struct stage *stage, uint64_t size, struct error *err);
void stage_free(struct stage *stage);
