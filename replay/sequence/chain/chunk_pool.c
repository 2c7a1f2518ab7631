#include "replay/sequence/chain/chunk_pool.h"

#include "lib/base/number.h"
#include "lib/util/hash.h"

/* A sweep is due when the pool has grown by half, and by this much more, since the last. */
#define GARBAGE_ALLOWANCE MIB(16)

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

static struct pooled_chunk *find_chunk(const struct chunk_pool *pool, struct digest digest)
{
	struct pooled_chunk *chunk;

	HASH_FIND(hh, pool->chunks, &digest, sizeof digest, chunk);
	return chunk;
}

_Static_assert(offsetof(struct chunk_pool, provider) == 0, "provide_chunk() casts its provider");

static const void *provide_chunk(struct chunk_provider *provider, struct digest digest, size_t size)
{
	const struct pooled_chunk *chunk = find_chunk((struct chunk_pool *)provider, digest);

	return chunk && chunk->size == size ? chunk->data : NULL;
}

static char *allocate_chunk_data(struct chunk_pool *pool, size_t size)
{
	struct spare_chunk *spare = pool->spares;

	if (size != CHUNK_SIZE || !spare)
		return must(malloc(size));
	pool->spares = spare->next;
	return (char *)spare;
}

static void free_chunk(struct chunk_pool *pool, struct pooled_chunk *chunk)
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

void chunk_pool_open(struct chunk_pool *pool, struct reader *reader)
{
	pool->provider.find = provide_chunk;
	pool->reader = reader;
	pool->limit = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2;
	reader_add_chunk_provider(reader, &pool->provider);
}

void chunk_pool_close(struct chunk_pool *pool)
{
	chunk_pool_sweep(pool);
	while (pool->spares)
		free(allocate_chunk_data(pool, CHUNK_SIZE));
	reader_remove_chunk_provider(pool->reader, &pool->provider);
}

int chunk_pool_check(const struct chunk_pool *pool, struct error *err)
{
	return pool->has_failed ? fail(err, "%s", pool->error.text) : 0;
}

bool chunk_pool_succeeded(struct chunk_pool *pool, int status)
{
	pool->has_failed |= status < 0;
	return !pool->has_failed;
}

bool chunk_pool_check_limit(struct chunk_pool *pool, uint64_t bytes)
{
	if (bytes <= pool->limit)
		return true;
	error_set(&pool->error, "following the memory of %s takes more than %s",
		  reader_path(pool->reader), number_size(pool->limit).text);
	pool->has_failed = true;
	return false;
}

static void add_chunk(struct chunk_pool *pool, struct digest digest, const void *data, size_t size)
{
	if (!chunk_pool_check_limit(pool, pool->bytes + size))
		return;

	struct pooled_chunk *chunk = must(malloc(sizeof *chunk));
	*chunk = (struct pooled_chunk){digest, .size = size};
	if (size)
		chunk->data = memcpy(allocate_chunk_data(pool, size), data, size);
	HASH_ADD(hh, pool->chunks, digest, sizeof digest, chunk);
	pool->bytes += sizeof *chunk + size;
}

bool chunk_pool_has(struct chunk_pool *pool, struct digest digest)
{
	if (find_chunk(pool, digest))
		return true;
	if (pool->has_failed || digest_is_none(digest))
		return false;

	int stored = reader_stores_chunk(pool->reader, digest, &pool->error);
	if (!chunk_pool_succeeded(pool, stored) || !stored)
		return false;
	add_chunk(pool, digest, NULL, 0);
	return true;
}

const char *chunk_pool_bytes(struct chunk_pool *pool, struct digest digest, size_t size)
{
	const struct content wanted = {size, digest};
	const char *pooled = provide_chunk(&pool->provider, digest, size);

	if (pooled)
		return pooled;
	if (content_equal(&pool->loaded, &wanted))
		return pool->buffer;
	if (!chunk_pool_has(pool, digest) || pool->has_failed ||
	    !chunk_pool_succeeded(
		    pool, reader_read(pool->reader, &wanted, 0, pool->buffer, size, &pool->error)))
		return NULL;
	pool->loaded = wanted;
	return pool->buffer;
}

void chunk_pool_add(struct chunk_pool *pool, struct digest digest, const void *data, size_t size)
{
	if (!chunk_pool_has(pool, digest) && !pool->has_failed)
		add_chunk(pool, digest, data, size);
}

struct digest chunk_pool_hash_and_add(void *pool, const void *data, size_t size)
{
	struct digest digest = digest_of(data, size);

	chunk_pool_add(pool, digest, data, size);
	return digest;
}

bool chunk_pool_needs_sweep(const struct chunk_pool *pool)
{
	return pool->bytes > pool->bytes_kept + pool->bytes_kept / 2 + GARBAGE_ALLOWANCE;
}

void chunk_pool_mark(struct chunk_pool *pool, struct digest digest)
{
	struct pooled_chunk *chunk = find_chunk(pool, digest);

	if (chunk)
		chunk->is_marked = true;
}

void chunk_pool_sweep(struct chunk_pool *pool)
{
	struct pooled_chunk *next = pool->chunks;

	HASH_CLEAR(hh, pool->chunks);
	pool->bytes = 0;
	while (next) {
		struct pooled_chunk *chunk = next;

		next = chunk->hh.next;
		if (!chunk->is_marked) {
			free_chunk(pool, chunk);
			continue;
		}
		chunk->is_marked = false;
		HASH_ADD(hh, pool->chunks, digest, sizeof chunk->digest, chunk);
		pool->bytes += sizeof *chunk + chunk->size;
	}
	pool->bytes_kept = pool->bytes;
}
