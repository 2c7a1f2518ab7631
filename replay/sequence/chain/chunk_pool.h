/*
 * Chunks in memory, by digest: a replay's own results, and what a light capture left out. The
 * reader borrows them, so a content made of them reads like a recorded one.
 */
#pragma once

#include "lib/store/reader.h"

/* The first failure is kept for chunk_pool_check(); until then, results may be incomplete. */
struct chunk_pool {
	struct chunk_provider provider;
	struct reader *reader;
	struct pooled_chunk *chunks;
	/* Of whole chunks that were swept. New memory would have to be faulted in. */
	struct spare_chunk *spares;
	/* Now, after the last sweep, and at most. */
	uint64_t bytes, bytes_kept, limit;
	bool has_failed;
	struct error error;
	/* The last chunk that was read from the file. */
	struct content loaded;
	char buffer[CHUNK_SIZE];
};

void chunk_pool_open(struct chunk_pool *pool, struct reader *reader);
void chunk_pool_close(struct chunk_pool *pool);
int chunk_pool_check(const struct chunk_pool *pool, struct error *err);
/* Takes the status of a call that was given &pool->error. */
bool chunk_pool_succeeded(struct chunk_pool *pool, int status);

/* If not, that is a failure. */
bool chunk_pool_check_limit(struct chunk_pool *pool, uint64_t bytes);

/* Whether the pool or the file has the chunk. */
bool chunk_pool_has(struct chunk_pool *pool, struct digest digest);
/* NULL if neither has it. Valid until the next call of this function. */
const char *chunk_pool_bytes(struct chunk_pool *pool, struct digest digest, size_t size);
void chunk_pool_add(struct chunk_pool *pool, struct digest digest, const void *data, size_t size);
/* The same for bytes whose digest is not known yet. It is a content_sink. */
struct digest chunk_pool_hash_and_add(void *pool, const void *data, size_t size);

/* When a sweep is due, mark every chunk that is still needed; the sweep frees the others. */
bool chunk_pool_needs_sweep(const struct chunk_pool *pool);
void chunk_pool_mark(struct chunk_pool *pool, struct digest digest);
void chunk_pool_sweep(struct chunk_pool *pool);
