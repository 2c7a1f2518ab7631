/* The memory through which a launch's data passes between the command and its workers. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "store/content.h"

/* Where blocks start, and the least gap to leave between them. */
#define STAGE_ALIGNMENT KIB(4)
#define STAGE_MAX_KNOWN 64

/* A zeroed stage is empty. It must have been reserved before the workers that use it start. */
struct stage {
	int fd;
	uint8_t *data;
	uint64_t size;
	/* What the last launch left, which the next often starts from. Whoever writes, forgets. */
	struct known_content {
		uint64_t place;
		struct content content;
	} known[STAGE_MAX_KNOWN];
	size_t known_count;
};

/* Makes room for `size` bytes, unless the machine cannot spare them. `data` may move. */
int stage_reserve(struct stage *stage, uint64_t size, struct error *err);
/* For a worker: maps the stage at the size that the command has given it. */
int stage_follow(struct stage *stage, uint64_t size, struct error *err);
void stage_remember(struct stage *stage, uint64_t place, struct content content);
bool stage_holds(const struct stage *stage, uint64_t place, const struct content *content);
void stage_forget(struct stage *stage);
void stage_free(struct stage *stage);
