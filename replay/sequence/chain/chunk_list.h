/*
 * Some bytes as the flat list of their chunks' digests. Whole chunks move by digest alone, so
 * following a run reads only what is cut across. Chunks that the pool lacks read as zeros: whoever
 * needs the true bytes has a recorded digest to check them with.
 */
#pragma once

#include "replay/sequence/chain/chunk_pool.h"

struct chunk_list {
	uint64_t size;
	struct digest *chunks;
};

/* Nothing is known of its bytes. */
struct chunk_list chunk_list_new(uint64_t size, struct arena *arena);
struct chunk_list chunk_list_of_content(struct chunk_pool *pool, const struct content *content,
					struct arena *arena);
/* Keeps the bytes in the pool. */
struct chunk_list chunk_list_of_bytes(struct chunk_pool *pool, const void *data, uint64_t size,
				      struct arena *arena);
/* A pattern, repeated. Unknown if the pattern is none that OpenCL allows. */
struct chunk_list chunk_list_of_fill(struct chunk_pool *pool, const struct content *pattern,
				     uint64_t size, struct arena *arena);
/* Keeps the tree in the pool. */
struct content chunk_list_content(struct chunk_pool *pool, struct chunk_list list);

bool chunk_list_equal(struct chunk_list a, struct chunk_list b);
/* Whether all its chunks can be read. */
bool chunk_list_is_readable(struct chunk_pool *pool, struct chunk_list list);
/* For bytes that are known to have these digests. */
void chunk_list_add_to_pool(struct chunk_pool *pool, struct chunk_list list, const void *data);
void chunk_list_mark(struct chunk_pool *pool, struct chunk_list list);

/* The bytes of a region within `whole`, packed; and the way back. */
struct chunk_list chunk_list_read_region(struct chunk_pool *pool, struct chunk_list whole,
					 struct region region, struct arena *arena);
void chunk_list_write_region(struct chunk_pool *pool, struct chunk_list whole, struct region region,
			     struct chunk_list part);

/*
 * `replayed`, but with the words of `after` wherever those differ from `before`. Sets *covers if
 * `replayed` had differed from `before` in any of them.
 */
struct chunk_list chunk_list_rebase(struct chunk_pool *pool, struct chunk_list replayed,
				    struct chunk_list before, struct chunk_list after,
				    bool *covers_drift, struct arena *arena);
