#include "analysis/diff/read_cache.h"

#include <stdlib.h>

#define CACHED_COMMANDS 64
#define CACHED_CHUNKS 8

/* One chunk of a content. */
struct cached_chunk {
	struct digest content, digest;
	uint64_t start, size, last_use;
	bool has_data;
	uint8_t data[CHUNK_SIZE];
};

struct read_cache {
	struct cached_command {
		uint32_t step;
		struct command command;
		struct arena arena;
	} commands[CACHED_COMMANDS];
	struct cached_chunk chunks[CACHED_CHUNKS];
	uint64_t clock;
	bool has_failed;
	struct error error;
};

struct read_cache *read_cache_new(void)
{
	return must(calloc(1, sizeof(struct read_cache)));
}

void read_cache_free(struct read_cache *cache)
{
	for (size_t i = 0; i < CACHED_COMMANDS; i++)
		arena_free(&cache->commands[i].arena);
	free(cache);
}

int read_cache_check(const struct timeline *timeline, struct error *err)
{
	return timeline->cache->has_failed ? fail(err, "%s", timeline->cache->error.text) : 0;
}

/* Remembers a failure for read_cache_check(). Returns whether the call succeeded. */
static bool track_status(struct read_cache *cache, int status)
{
	cache->has_failed |= status < 0;
	return status >= 0;
}

const struct command *read_cache_command(struct timeline *timeline, uint32_t step)
{
	struct read_cache *cache = timeline->cache;
	struct cached_command *cached = &cache->commands[step % CACHED_COMMANDS];

	if (cached->step != step) {
		arena_free(&cached->arena);
		cached->step = step;
		if (!track_status(cache,
				  reader_command(timeline->reader, timeline->steps[step].command,
						 &cached->command, &cached->arena, &cache->error)))
			cached->command = (struct command){0};
	}
	return &cached->command;
}

struct access read_cache_access(struct timeline *timeline, uint32_t step, size_t index)
{
	const struct command *command = read_cache_command(timeline, step);

	return index < command->access_count ? command->accesses[index]
					     : (struct access){.region = region_range(0, 0)};
}

struct digest read_cache_digest(struct timeline *timeline, const struct content *content,
				uint64_t offset)
{
	struct digest digest = {0};

	if (content_known(content) && offset < content->size)
		track_status(timeline->cache,
			     reader_chunk_digest(timeline->reader, content, offset, &digest,
						 &timeline->cache->error));
	return digest;
}

bool read_cache_has_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
			  uint64_t size)
{
	if (!content_known(content))
		return false;

	int held =
		reader_can_read(timeline->reader, content, offset, size, &timeline->cache->error);
	return track_status(timeline->cache, held) && held;
}

/* On a miss, replaces the chunk that was used least recently. */
static const struct cached_chunk *load_chunk(struct timeline *timeline,
					     const struct content *content, uint64_t offset)
{
	struct read_cache *cache = timeline->cache;
	struct cached_chunk *chunk = cache->chunks;
	uint64_t start = offset - offset % CHUNK_SIZE,
		 size = MIN(CHUNK_SIZE, content->size - start);

	for (struct cached_chunk *at = chunk; at < cache->chunks + CACHED_CHUNKS; at++) {
		if (at->start == start && at->size == size &&
		    digest_equal(at->content, content->digest)) {
			at->last_use = ++cache->clock;
			return at;
		}
		if (at->last_use < chunk->last_use)
			chunk = at;
	}
	chunk->content = content->digest;
	chunk->digest = read_cache_digest(timeline, content, start);
	chunk->start = start;
	chunk->size = size;
	chunk->last_use = ++cache->clock;
	chunk->has_data = read_cache_has_bytes(timeline, content, start, size) &&
			  track_status(cache, reader_read(timeline->reader, content, start,
							  chunk->data, size, &cache->error));
	return chunk;
}

bool read_cache_bytes(struct timeline *timeline, const struct content *content, uint64_t offset,
		      void *data, size_t size)
{
	if (offset > content->size || size > content->size - offset)
		return false;
	for (uint64_t done = 0, length; done < size; done += length) {
		const struct cached_chunk *chunk = load_chunk(timeline, content, offset + done);
		uint64_t skip = offset + done - chunk->start;

		if (!chunk->has_data)
			return false;
		length = MIN(size - done, chunk->size - skip);
		memcpy((char *)data + done, chunk->data + skip, length);
	}
	return true;
}

bool read_cache_bytes_differ(struct timeline *timeline, const struct content *before,
			     const struct content *after, uint64_t offset, size_t size)
{
	uint64_t old = 0, new = 0;

	if (before->size != after->size || offset >= after->size || !content_known(before))
		return true;
	if (content_equal(before, after))
		return false;
	if (size <= sizeof old && read_cache_bytes(timeline, before, offset, &old, size) &&
	    read_cache_bytes(timeline, after, offset, &new, size))
		return old != new;

	struct digest digest = load_chunk(timeline, before, offset)->digest;
	return !digest_equal(digest, load_chunk(timeline, after, offset)->digest);
}

uint64_t read_cache_change_end(struct timeline *timeline, const struct content *before,
			       const struct content *after, uint64_t offset, uint64_t size)
{
	for (uint64_t end = offset + size; end > offset && !timeline->cache->has_failed;) {
		uint64_t start = MAX(offset, (end - 1) - (end - 1) % CHUNK_SIZE);

		if (digest_equal(read_cache_digest(timeline, before, start),
				 read_cache_digest(timeline, after, start)))
			end = start;
		for (; end > start; end--)
			if (read_cache_bytes_differ(timeline, before, after, end - 1, 1))
				return end - offset;
	}
	return 0;
}
