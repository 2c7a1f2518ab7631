/* Hashes and queues chunks in batches, on the threads of the hash pool. */
#include "shim/snapshots/chunker.h"

#include <stdlib.h>

#include "shim/capture/hash_pool.h"
#include "shim/capture/journal.h"
#include "shim/capture/session.h"

#define BATCH_CHUNKS 512

struct chunk_batch {
	const struct chunker *chunker;
	const char *data;
	uint64_t size;
	struct digest digests[BATCH_CHUNKS];
};

void chunker_begin(struct chunker *chunker, bool keeps_data, struct digest *known)
{
	chunker->keeps_data = keeps_data;
	chunker->known = known;
	content_begin(&chunker->builder, journal_sink_chunk, NULL);
}

bool chunker_needs(const struct chunker *chunker, struct digest digest, uint64_t ahead)
{
	uint64_t index = chunker->builder.size / CHUNK_SIZE + ahead;

	return chunker->keeps_data &&
	       !(chunker->known && digest_equal(chunker->known[index], digest)) &&
	       !journal_has_chunk(digest);
}

void chunker_add_digest(struct chunker *chunker, struct digest digest, size_t size)
{
	if (chunker->known)
		chunker->known[chunker->builder.size / CHUNK_SIZE] = digest;
	content_add_digest(&chunker->builder, digest, size);
}

static void hash_chunk(void *context, size_t index)
{
	struct chunk_batch *batch = context;
	const char *data = batch->data + index * CHUNK_SIZE;
	struct digest digest = digest_of(data, content_leaf_size(batch->size, index));

	if (chunker_needs(batch->chunker, digest, index))
		digest = journal_add_chunk(digest, data, content_leaf_size(batch->size, index));
	batch->digests[index] = digest;
}

void chunker_add(struct chunker *chunker, const void *data, uint64_t size)
{
	struct chunk_batch batch;

	batch.chunker = chunker;
	for (uint64_t at = 0; at < size; at += batch.size) {
		batch.data = (const char *)data + at;
		batch.size = MIN(size - at, BATCH_CHUNKS * CHUNK_SIZE);

		size_t count = content_chunk_count(batch.size);
		hash_pool_run(hash_chunk, &batch, count);
		for (size_t i = 0; i < count; i++)
			chunker_add_digest(chunker, batch.digests[i],
					   content_leaf_size(batch.size, i));
	}
}

struct content chunker_end(struct chunker *chunker)
{
	return content_end(&chunker->builder);
}

static void add_rows(struct chunker *chunker, const char *start, struct region region, char *chunk)
{
	uint64_t size = region_bytes(&region);
	size_t used = 0;

	for (uint64_t at = 0; at < size;) {
		uint64_t row = at / region.width, column = at % region.width;
		size_t length = MIN(region.width - column, CHUNK_SIZE - used);

		memcpy(chunk + used,
		       start + row / region.height * region.slice_pitch +
			       row % region.height * region.row_pitch + column,
		       length);
		at += length;
		used += length;
		if (used == CHUNK_SIZE || at == size) {
			chunker_add(chunker, chunk, used);
			used = 0;
		}
	}
}

struct content chunker_store_host_region(const void *host, struct region region)
{
	const char *start = (const char *)host + region.offset;
	struct chunker chunker;

	chunker_begin(&chunker, true, NULL);
	if (region_end(&region) - region.offset == region_bytes(&region)) {
		chunker_add(&chunker, start, region_bytes(&region));
		return chunker_end(&chunker);
	}

	char *chunk = oom_checked(malloc(CHUNK_SIZE));
	if (!chunk)
		return (struct content){0};
	add_rows(&chunker, start, region, chunk);
	free(chunk);
	return chunker_end(&chunker);
}
