/*
 * Cached access to the commands and bytes of a timeline's capture. The callers are deep in loops
 * over values, so a failure only gives an empty answer. read_cache_check() reports it later.
 */
#pragma once

#include "analysis/diff/timeline.h"

struct read_cache *read_cache_new(void);
void read_cache_free(struct read_cache *cache);
/* Fails if any read has failed since the timeline was opened. */
int read_cache_check(const struct timeline *timeline, struct error *err);

/* Valid until the next call of this function or of read_cache_access(). */
const struct command *read_cache_command(struct timeline *timeline, uint32_t step);
/* One of a step's accesses; an empty access if the command cannot be read. */
struct access read_cache_access(struct timeline *timeline, uint32_t step, size_t index);
/* The digest of the chunk that holds a byte. */
struct digest read_cache_digest(struct timeline *timeline, const struct content *content,
				uint64_t offset);
/* Whether the capture stores these bytes. A light capture lacks what kernels wrote. */
bool read_cache_has_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
			  uint64_t size);
/* False if the capture lacks the bytes. */
bool read_cache_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
		      void *data, size_t size);

/*
 * Whether a range differs between two contents of the same memory. If the range is longer than 8
 * bytes or is not stored, the digests of its chunk decide; it must then lie within one chunk.
 */
bool read_cache_bytes_differ(struct timeline *timeline, const struct content *before,
			     const struct content *after, uint64_t offset, size_t size);
/* The end of the last byte in a range that differs, relative to `offset`; 0 if none differs. */
uint64_t read_cache_change_end(struct timeline *timeline, const struct content *before,
			       const struct content *after, uint64_t offset, uint64_t size);
