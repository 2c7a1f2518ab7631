#include "replay/sequence/chain/pool.h"

#include "lib/base/number.h"
#include "lib/util/hash.h"

/* Dead chunks may take this much, and half as much as the live ones. */
#define CLUTTER MIB(16)

struct pooled_chunk {
	struct digest digest;
	/* 0 if the entry only says that the file has the chunk. */
	size_t size;
	bool is_marked;
	char *data;
	UT_hash_handle hh;
};

struct spare_chunk {
	struct spare_chunk *next;
};

static struct pooled_chunk *find(const struct pool *pool, struct digest digest)
{
	struct pooled_chunk *chunk;

	HASH_FIND(hh, pool->chunks, &digest, sizeof digest, chunk);
	return chunk;
}

static const void *lend(struct chunk_lender *lender, struct digest digest, size_t size)
{
	const struct pooled_chunk *chunk = find((struct pool *)lender, digest);

	return chunk && chunk->size == size ? chunk->data : NULL;
}

static char *take_memory(struct pool *pool, size_t size)
{
	struct spare_chunk *spare = pool->spares;

	if (size != CHUNK_SIZE || !spare)
		return must(malloc(size));
	pool->spares = spare->next;
	return (char *)spare;
}

static void discard(struct pool *pool, struct pooled_chunk *chunk)
{
	if (chunk->size == CHUNK_SIZE) {
		struct spare_chunk *spare = (struct spare_chunk *)chunk->data;

		spare->next = pool->spares;
		pool->spares = spare;
	} else {
		free(chunk->data);
	}
	free(chunk);
}

void pool_open(struct pool *pool, struct reader *reader)
{
	pool->lender.find = lend;
	pool->reader = reader;
	pool->limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
	reader_add_lender(reader, &pool->lender);
}

void pool_close(struct pool *pool)
{
	pool_sweep(pool);
	while (pool->spares)
		free(take_memory(pool, CHUNK_SIZE));
	reader_remove_lender(pool->reader, &pool->lender);
}

int pool_check(const struct pool *pool, struct error *err)
{
	return pool->has_failed ? fail(err, "%s", pool->error.text) : 0;
}

bool pool_note(struct pool *pool, int status)
{
	pool->has_failed |= status < 0;
	return !pool->has_failed;
}

bool pool_could_hold(struct pool *pool, uint64_t bytes)
{
	return bytes <= pool->limit ||
	       pool_note(pool, fail(&pool->error, "following the memory of %s takes more than %s",
				    reader_path(pool->reader), number_size(pool->limit).text));
}

static void add(struct pool *pool, struct digest digest, const void *data, size_t size)
{
	if (!pool_could_hold(pool, pool->bytes + size))
		return;

	struct pooled_chunk *chunk = must(malloc(sizeof *chunk));
	*chunk = (struct pooled_chunk){digest, .size = size};
	if (size)
		chunk->data = memcpy(take_memory(pool, size), data, size);
	HASH_ADD(hh, pool->chunks, digest, sizeof digest, chunk);
	pool->bytes += sizeof *chunk + size;
}

bool pool_has(struct pool *pool, struct digest digest)
{
	if (find(pool, digest))
		return true;
	if (pool->has_failed || digest_is_none(digest))
		return false;

	int stored = reader_stores_chunk(pool->reader, digest, &pool->error);
	if (!pool_note(pool, stored) || !stored)
		return false;
	add(pool, digest, NULL, 0);
	return true;
}

const char *pool_bytes(struct pool *pool, struct digest digest, size_t size)
{
	const struct content wanted = {size, digest};
	const char *own = lend(&pool->lender, digest, size);

	if (own)
		return own;
	if (content_equal(&pool->loaded, &wanted))
		return pool->buffer;
	if (!pool_has(pool, digest) || pool->has_failed ||
	    !pool_note(pool,
		       reader_read(pool->reader, &wanted, 0, pool->buffer, size, &pool->error)))
		return NULL;
	pool->loaded = wanted;
	return pool->buffer;
}

void pool_offer(struct pool *pool, struct digest digest, const void *data, size_t size)
{
	if (!pool_has(pool, digest) && !pool->has_failed)
		add(pool, digest, data, size);
}

struct digest pool_put(void *pool, const void *data, size_t size)
{
	struct digest digest = digest_of(data, size);

	pool_offer(pool, digest, data, size);
	return digest;
}

bool pool_is_cluttered(const struct pool *pool)
{
	return pool->bytes > pool->bytes_kept + pool->bytes_kept / 2 + CLUTTER;
}

void pool_mark(struct pool *pool, struct digest digest)
{
	struct pooled_chunk *chunk = find(pool, digest);

	if (chunk)
		chunk->is_marked = true;
}

void pool_sweep(struct pool *pool)
{
	struct pooled_chunk *next = pool->chunks;

	HASH_CLEAR(hh, pool->chunks);
	pool->bytes = 0;
	for (struct pooled_chunk *chunk; (chunk = next);) {
		next = chunk->hh.next;
		if (!chunk->is_marked) {
			discard(pool, chunk);
			continue;
		}
		chunk->is_marked = false;
		HASH_ADD(hh, pool->chunks, digest, sizeof chunk->digest, chunk);
		pool->bytes += sizeof *chunk + chunk->size;
	}
	pool->bytes_kept = pool->bytes;
}
