/*
 * Some bytes as the flat list of their chunks' digests. Whole chunks move by digest alone, so
 * following a run reads only what is cut across. Chunks that the pool lacks read as zeros: whoever
 * needs the true bytes has a recorded digest to check them with.
 */
#pragma once

#include "replay/sequence/chain/pool.h"

struct version {
	uint64_t size;
	struct digest *chunks;
};

/* Nothing is known of its bytes. */
struct version version_new(uint64_t size, struct arena *arena);
struct version version_of_content(struct pool *pool, const struct content *content,
				  struct arena *arena);
/* Keeps the bytes in the pool. */
struct version version_of_bytes(struct pool *pool, const void *data, uint64_t size,
				struct arena *arena);
/* A pattern, repeated. Unknown if the pattern is none that OpenCL allows. */
struct version version_of_fill(struct pool *pool, const struct content *pattern, uint64_t size,
			       struct arena *arena);
/* Keeps the tree in the pool. */
struct content version_content(struct pool *pool, struct version version);

bool version_equal(struct version a, struct version b);
/* Whether all its chunks can be read. */
bool version_is_whole(struct pool *pool, struct version version);
/* For bytes that are known to have these digests. */
void version_offer(struct pool *pool, struct version version, const void *data);
void version_mark(struct pool *pool, struct version version);

/* The bytes of a region within `whole`, packed; and the way back. */
struct version version_take(struct pool *pool, struct version whole, struct region region,
			    struct arena *arena);
void version_put(struct pool *pool, struct version whole, struct region region,
		 struct version part);

/*
 * `own`, but with the words of `after` wherever those differ from `before`. Sets *covers if `own`
 * had differed from `before` in any of them.
 */
struct version version_rebase(struct pool *pool, struct version own, struct version before,
			      struct version after, bool *covers, struct arena *arena);
