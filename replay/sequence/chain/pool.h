/*
 * Chunks in memory, by digest: a replay's own results, and what a light capture left out. The
 * reader borrows them, so a content made of them reads like a recorded one.
 */
#pragma once

#include "lib/store/reader.h"

/* The first failure is kept for pool_check(); until then, results may be incomplete. */
struct pool {
	struct chunk_lender lender;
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

void pool_open(struct pool *pool, struct reader *reader);
void pool_close(struct pool *pool);
int pool_check(const struct pool *pool, struct error *err);
/* Takes the status of a call that was given &pool->error. */
bool pool_note(struct pool *pool, int status);

/* If not, that is a failure. */
bool pool_could_hold(struct pool *pool, uint64_t bytes);

/* Whether the pool or the file has the chunk. */
bool pool_has(struct pool *pool, struct digest digest);
/* NULL if neither has it. Valid until the next call of this function. */
const char *pool_bytes(struct pool *pool, struct digest digest, size_t size);
void pool_offer(struct pool *pool, struct digest digest, const void *data, size_t size);
/* The same for bytes whose digest is not known yet. It is a content_sink. */
struct digest pool_put(void *pool, const void *data, size_t size);

/* When a sweep is due, mark every chunk that is still needed; the sweep frees the others. */
bool pool_is_cluttered(const struct pool *pool);
void pool_mark(struct pool *pool, struct digest digest);
void pool_sweep(struct pool *pool);
