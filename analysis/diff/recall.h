/*
 * Commands and bytes of a timeline's capture, through small caches. Those who ask are deep in loops
 * over values, so a failure only makes the answer an empty one, and recall_check() reports it.
 */
#pragma once

#include "analysis/diff/timeline.h"

struct recall *recall_new(void);
void recall_free(struct recall *recall);
/* Fails if anything has, since the timeline was opened. */
int recall_check(const struct timeline *timeline, struct error *err);

/* Valid until another is asked for, by this function or the next. */
const struct command *recall_command(struct timeline *timeline, uint32_t step);
/* One of a step's accesses, which must exist. */
struct access recall_access(struct timeline *timeline, uint32_t step, size_t index);
/* The digest of the chunk that holds a byte. */
struct digest recall_digest(struct timeline *timeline, const struct content *content,
			    uint64_t offset);
/* Whether the capture has these bytes; a light one lacks what kernels wrote. */
bool recall_has(struct timeline *timeline, const struct content *content, uint64_t offset,
		uint64_t size);
/* False if the capture lacks the bytes. */
bool recall_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
		  void *data, size_t size);

/*
 * Whether some bytes differ between two versions of the same memory. For more than 8, which must
 * lie in one chunk, and where the capture lacks them, the chunks' digests decide.
 */
bool recall_changed(struct timeline *timeline, const struct content *before,
		    const struct content *after, uint64_t offset, size_t size);
/* One past the last byte of a range that differs between them, counted from `offset`. */
uint64_t recall_change_end(struct timeline *timeline, const struct content *before,
			   const struct content *after, uint64_t offset, uint64_t size);
