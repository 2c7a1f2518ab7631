/*
 * Chunks in memory, by digest: a replay's own results, and the results that a light capture left
 * out. The pool is a chunk provider of the reader, so a content that is made of its chunks reads
 * like a recorded one. Chunks are freed by mark and sweep.
 */
#pragma once

#include "lib/store/reader.h"

/*
 * The pool keeps its first failure, and gives incomplete results afterwards. Callers must call
 * chunk_pool_check() before they trust a result.
 */
struct chunk_pool {
	struct chunk_provider provider;
	struct reader *reader;
	struct pooled_chunk *chunks;
	/* The memory of swept chunks of full size. Reusing it saves page faults. */
	struct spare_chunk *spares;
	/* The size of the pool, its size after the last sweep, and the most that it may take. */
	uint64_t bytes, bytes_kept, limit;
	bool has_failed;
	struct error error;
	/* The last chunk that was read from the file, and its bytes. */
	struct content loaded;
	char buffer[CHUNK_SIZE];
};

/* The pool must be zeroed. */
void chunk_pool_open(struct chunk_pool *pool, struct reader *reader);
void chunk_pool_close(struct chunk_pool *pool);
int chunk_pool_check(const struct chunk_pool *pool, struct error *err);
/* Takes the status of a call that was given &pool->error. False if the pool has ever failed. */
bool chunk_pool_succeeded(struct chunk_pool *pool, int status);

/* Whether that many bytes are within the limit. If not, the pool fails. */
bool chunk_pool_check_limit(struct chunk_pool *pool, uint64_t bytes);

/* Whether the pool or the file has the chunk. */
bool chunk_pool_has(struct chunk_pool *pool, struct digest digest);
/* NULL if neither has the chunk. The bytes are valid until the next call of this function. */
const char *chunk_pool_bytes(struct chunk_pool *pool, struct digest digest, size_t size);
/* Copies a chunk into the pool, unless the pool or the file has it. */
void chunk_pool_add(struct chunk_pool *pool, struct digest digest, const void *data, size_t size);
/* Adds a chunk and returns its digest. This is a content_sink. */
struct digest chunk_pool_hash_and_add(void *pool, const void *data, size_t size);

/* When a sweep is needed, mark every chunk that is still in use. The sweep frees the others. */
bool chunk_pool_needs_sweep(const struct chunk_pool *pool);
void chunk_pool_mark(struct chunk_pool *pool, struct digest digest);
void chunk_pool_sweep(struct chunk_pool *pool);
