#include "replay/runner/plan/input_cache.h"

#include <assert.h>

#include "lib/driver/driver.h"
#include "lib/store/parallel_hash.h"
#include "lib/util/util.h"

/* All entries are dropped at once when they would take more than both of these limits. */
#define MIN_BUDGET MIB(256)
#define LAUNCHES_IN_BUDGET 4

#define NEVER UINT64_MAX

struct cache_entry {
	uint64_t offset;
	/* The digests of the entry's bytes, valid while `epoch` equals that of the cache. */
	struct digest *chunks;
	uint64_t epoch;
	bool is_new;
};

static struct cache_entry *find_entry(const struct input_cache *cache, const struct block *block)
{
	return MAP_FIND(&cache->all, block->name);
}

static uint64_t space_missing(const struct input_cache *cache, const struct launch_job *job)
{
	uint64_t room = 0;

	for (size_t i = 0; i < job->block_count; i++)
		if (!find_entry(cache, &job->blocks[i]))
			room += staging_span(job->blocks[i].size);
	return room;
}

/* Doubles the size if it can, since after growing every page must be faulted in again. */
static int grow_staging(struct staging_buffer *staging, uint64_t size, struct error *err)
{
	if (size > staging->size &&
	    staging_reserve(staging, MAX(size, 2 * staging->size), err) == 0)
		return 0;
	return staging_reserve(staging, size, err);
}

static int make_room(struct input_cache *cache, struct staging_buffer *staging,
		     const struct launch_job *job, struct error *err)
{
	uint64_t needed = space_missing(&(struct input_cache){0}, job);
	uint64_t end = cache->end + space_missing(cache, job);

	cache->largest = MAX(cache->largest, needed);
	if (map_first(&cache->all) &&
	    end - cache->floor <= MAX(MIN_BUDGET, LAUNCHES_IN_BUDGET * cache->largest) &&
	    grow_staging(staging, end, err) == 0)
		return 0;
	input_cache_clear(cache, cache->floor);
	return staging_reserve(staging, cache->end + needed, err);
}

int input_cache_place(struct input_cache *cache, struct staging_buffer *staging,
		      struct launch_job *job, struct error *err)
{
	if (make_room(cache, staging, job, err) < 0)
		return -1;
	for (size_t i = 0; i < job->block_count; i++) {
		struct block *block = &job->blocks[i];
		struct cache_entry *entry = MAP_GET(&cache->all, block->name, struct cache_entry);

		if (!entry->chunks) {
			*entry = (struct cache_entry){cache->end, .is_new = true};
			entry->chunks = must(arena_alloc(&cache->all.arena,
							 content_chunk_count(block->size),
							 sizeof *entry->chunks));
			cache->end += staging_span(block->size);
		}
		block->offset = entry->offset;
		block->chunks = entry->chunks;
	}
	return 0;
}

static void hash_entry(struct cache_entry *entry, const struct staging_buffer *staging,
		       const struct block *block)
{
	parallel_hash_chunks(staging->data + entry->offset, block->size, entry->chunks);
}

int input_cache_load(struct input_cache *cache, struct staging_buffer *staging,
		     const struct block *block, struct reader *reader,
		     const struct content *content, struct error *err)
{
	struct cache_entry *entry = find_entry(cache, block);

	assert(entry);
	if (entry->is_new)
		staging_populate(staging, entry->offset, block->size);
	else if (entry->epoch != cache->epoch)
		hash_entry(entry, staging, block);
	entry->is_new = false;
	entry->epoch = NEVER;
	for (size_t i = 0; i < content_chunk_count(block->size); i++) {
		uint64_t at = i * CHUNK_SIZE;
		struct digest wanted;

		if (reader_chunk_digest(reader, content, at, &wanted, err) < 0)
			return -1;
		if ((digest_is_none(wanted) || !digest_equal(wanted, entry->chunks[i])) &&
		    reader_read(reader, content, at, staging->data + entry->offset + at,
				content_leaf_size(block->size, i), err) < 0)
			return -1;
		entry->chunks[i] = wanted;
	}
	entry->epoch = cache->epoch;
	return 0;
}

void input_cache_invalidate(struct input_cache *cache, const struct launch_job *job,
			    const struct device *device)
{
	/*
	 * A kernel on a CPU shares the worker's memory, and may write anywhere in the staging
	 * buffer.
	 */
	if (device->type & CL_DEVICE_TYPE_CPU)
		cache->epoch++;
	for (size_t i = 0; job && i < job->block_count; i++)
		find_entry(cache, &job->blocks[i])->epoch = NEVER;
}

struct content input_cache_rehash(struct input_cache *cache, const struct staging_buffer *staging,
				  const struct block *block, const struct digest *reported)
{
	struct cache_entry *entry = find_entry(cache, block);

	assert(entry);
	if (reported)
		memcpy(entry->chunks, reported,
		       content_chunk_count(block->size) * sizeof *reported);
	else
		hash_entry(entry, staging, block);
	entry->epoch = cache->epoch;
	return content_of_digests(entry->chunks, block->size, NULL, NULL);
}

void input_cache_clear(struct input_cache *cache, uint64_t floor)
{
	map_free(&cache->all);
	cache->floor = floor;
	cache->end = floor + STAGING_ALIGNMENT;
}
