/*
 * A range of bytes, held as the list of its chunks' digests.
 *
 * A copy of whole chunks moves only digests, so bytes are read only where a transfer starts or ends
 * inside a chunk. A chunk that neither the pool nor the file has reads as zeros. That is safe,
 * because a caller that needs the true bytes checks them against a recorded digest.
 */
#pragma once

#include "replay/sequence/chain/chunk_pool.h"

struct chunk_list {
	uint64_t size;
	struct digest *chunks;
};

/* A list whose bytes are all unknown. */
struct chunk_list chunk_list_new(uint64_t size, struct arena *arena);
struct chunk_list chunk_list_of_content(struct chunk_pool *pool, const struct content *content,
					struct arena *arena);
/* Adds the chunks to the pool. */
struct chunk_list chunk_list_of_bytes(struct chunk_pool *pool, const void *data, uint64_t size,
				      struct arena *arena);
/* The bytes of a fill. They are unknown if the pattern is empty, too long or unreadable. */
struct chunk_list chunk_list_of_fill(struct chunk_pool *pool, const struct content *pattern,
				     uint64_t size, struct arena *arena);
/* The same bytes as a content. Adds the nodes of its hash tree to the pool. */
struct content chunk_list_content(struct chunk_pool *pool, struct chunk_list list);

bool chunk_list_equal(struct chunk_list a, struct chunk_list b);
/* Whether the pool or the file has every chunk. */
bool chunk_list_is_readable(struct chunk_pool *pool, struct chunk_list list);
/* Adds the chunks of `data` without hashing them. They must have the digests of `list`. */
void chunk_list_add_to_pool(struct chunk_pool *pool, struct chunk_list list, const void *data);
/* Marks the chunks for chunk_pool_sweep(). */
void chunk_list_mark(struct chunk_pool *pool, struct chunk_list list);

/* Copies the bytes of a region of `whole` into a new list, without the gaps between rows. */
struct chunk_list chunk_list_read_region(struct chunk_pool *pool, struct chunk_list whole,
					 struct region region, struct arena *arena);
/* The reverse: copies `part` into a region of `whole`. */
void chunk_list_write_region(struct chunk_pool *pool, struct chunk_list whole, struct region region,
			     struct chunk_list part);

/*
 * Applies a recorded change, from `before` to `after`, to the replay's own bytes. The result is
 * `replayed` with the changed 8-byte words of `after`. Sets *covers_drift if `replayed` differed
 * from `before` in any of those words. The three lists must have one size.
 */
struct chunk_list chunk_list_rebase(struct chunk_pool *pool, struct chunk_list replayed,
				    struct chunk_list before, struct chunk_list after,
				    bool *covers_drift, struct arena *arena);
