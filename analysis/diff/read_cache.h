/*
 * Commands and bytes of a timeline's capture, through small caches. Those who ask are deep in loops
 * over values, so a failure only makes the answer an empty one, and read_cache_check() reports it.
 */
#pragma once

#include "analysis/diff/timeline.h"

struct read_cache *read_cache_new(void);
void read_cache_free(struct read_cache *cache);
/* Fails if anything has, since the timeline was opened. */
int read_cache_check(const struct timeline *timeline, struct error *err);

/* Valid until another is asked for, by this function or the next. */
const struct command *read_cache_command(struct timeline *timeline, uint32_t step);
/* One of a step's accesses, which must exist. */
struct access read_cache_access(struct timeline *timeline, uint32_t step, size_t index);
/* The digest of the chunk that holds a byte. */
struct digest read_cache_digest(struct timeline *timeline, const struct content *content,
				uint64_t offset);
/* Whether the capture has these bytes; a light one lacks what kernels wrote. */
bool read_cache_has_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
			  uint64_t size);
/* False if the capture lacks the bytes. */
bool read_cache_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
		      void *data, size_t size);

/*
 * Whether some bytes differ between two versions of the same memory. For more than 8, which must
 * lie in one chunk, and where the capture lacks them, the chunks' digests decide.
 */
bool read_cache_bytes_differ(struct timeline *timeline, const struct content *before,
			     const struct content *after, uint64_t offset, size_t size);
/* One past the last byte of a range that differs between them, counted from `offset`. */
uint64_t read_cache_change_end(struct timeline *timeline, const struct content *before,
			       const struct content *after, uint64_t offset, uint64_t size);
