#include "replay/sequence/chain/chunk_list.h"

#include <assert.h>

#include "lib/store/parallel_hash.h"
#include "lib/util/util.h"

#define WORD_SIZE sizeof(uint64_t)

static size_t chunk_count(struct chunk_list list)
{
	return content_chunk_count(list.size);
}

static size_t chunk_size(struct chunk_list list, size_t index)
{
	return content_leaf_size(list.size, index);
}

struct chunk_list chunk_list_new(uint64_t size, struct arena *arena)
{
	return (struct chunk_list){
		size, must(arena_alloc(arena, content_chunk_count(size), sizeof(struct digest)))};
}

struct chunk_list chunk_list_of_content(struct chunk_pool *pool, const struct content *content,
					struct arena *arena)
{
	struct chunk_list list = chunk_list_new(content->size, arena);

	for (size_t i = 0; i < chunk_count(list) && !pool->has_failed; i++)
		chunk_pool_succeeded(pool,
				     reader_chunk_digest(pool->reader, content, i * CHUNK_SIZE,
							 &list.chunks[i], &pool->error));
	return list;
}

struct chunk_list chunk_list_of_bytes(struct chunk_pool *pool, const void *data, uint64_t size,
				      struct arena *arena)
{
	struct chunk_list list = chunk_list_new(size, arena);

	parallel_hash_chunks(data, size, list.chunks);
	chunk_list_add_to_pool(pool, list, data);
	return list;
}

struct chunk_list chunk_list_of_fill(struct chunk_pool *pool, const struct content *pattern,
				     uint64_t size, struct arena *arena)
{
	struct chunk_list list = chunk_list_new(size, arena);
	size_t period = pattern->size, count = chunk_count(list);

	if (!period || period > CHUNK_SIZE)
		return list;

	const char *bytes = chunk_pool_bytes(pool, pattern->digest, period);
	if (!bytes)
		return list;

	/*
	 * The size of a pixel with three channels does not divide CHUNK_SIZE, so a chunk can start
	 * anywhere in the pattern.
	 */
	size_t length = MIN(size, CHUNK_SIZE) + period;
	char *repeated = must(arena_alloc(arena, length, 1));
	for (size_t at = 0; at < length; at += period)
		memcpy(repeated + at, bytes, MIN(period, length - at));
	for (size_t i = 0; i < count; i++) {
		bool equals_first = i > 0 && i + 1 < count && CHUNK_SIZE % period == 0;

		if (equals_first)
			list.chunks[i] = list.chunks[0];
		else
			list.chunks[i] = chunk_pool_hash_and_add(
				pool, repeated + i * CHUNK_SIZE % period, chunk_size(list, i));
	}
	return list;
}

struct content chunk_list_content(struct chunk_pool *pool, struct chunk_list list)
{
	return content_of_digests(list.chunks, list.size, chunk_pool_hash_and_add, pool);
}

bool chunk_list_equal(struct chunk_list a, struct chunk_list b)
{
	return a.size == b.size &&
	       memcmp(a.chunks, b.chunks, chunk_count(a) * sizeof *a.chunks) == 0;
}

bool chunk_list_is_readable(struct chunk_pool *pool, struct chunk_list list)
{
	for (size_t i = 0; i < chunk_count(list); i++)
		if (!chunk_pool_has(pool, list.chunks[i]))
			return false;
	return true;
}

void chunk_list_add_to_pool(struct chunk_pool *pool, struct chunk_list list, const void *data)
{
	for (size_t i = 0; i < chunk_count(list); i++)
		chunk_pool_add(pool, list.chunks[i], (const char *)data + i * CHUNK_SIZE,
			       chunk_size(list, i));
}

void chunk_list_mark(struct chunk_pool *pool, struct chunk_list list)
{
	for (size_t i = 0; i < chunk_count(list); i++)
		chunk_pool_mark(pool, list.chunks[i]);
}

/* Reads bytes that lie within one chunk. */
static void read_piece(struct chunk_pool *pool, struct chunk_list list, uint64_t offset, char *data,
		       size_t size)
{
	size_t index = offset / CHUNK_SIZE;
	const char *bytes = chunk_pool_bytes(pool, list.chunks[index], chunk_size(list, index));

	assert(offset % CHUNK_SIZE + size <= CHUNK_SIZE);
	if (bytes)
		memcpy(data, bytes + offset % CHUNK_SIZE, size);
	else
		memset(data, 0, size);
}

/* A part of a copy that lies within one chunk of the source and one of the destination. */
struct piece {
	uint64_t from, to, size;
};

/* Turns rows without gaps, such as those of a whole image, into one long row. */
static struct region join_rows(struct region region)
{
	uint64_t bytes = region_bytes(&region);

	return region_end(&region) - region.offset == bytes ? region_range(region.offset, bytes)
							    : region;
}

/* The longest piece of a copy from `region` to packed bytes that starts at packed byte `at`. */
static struct piece next_piece(const struct region *region, uint64_t at)
{
	uint64_t row = at / region->width, column = at % region->width;
	uint64_t offset = region->offset + row / region->height * region->slice_pitch +
			  row % region->height * region->row_pitch + column;
	uint64_t room = CHUNK_SIZE - MAX(at % CHUNK_SIZE, offset % CHUNK_SIZE);

	return (struct piece){offset, at, MIN(room, region->width - column)};
}

/* The state of a copy. While `is_open`, `bytes` holds the changed chunk `index` of `to`. */
struct copier {
	struct chunk_pool *pool;
	struct chunk_list from, to;
	bool is_open;
	size_t index;
	char bytes[CHUNK_SIZE];
};

static void close_chunk(struct copier *copier)
{
	if (copier->is_open)
		copier->to.chunks[copier->index] = chunk_pool_hash_and_add(
			copier->pool, copier->bytes, chunk_size(copier->to, copier->index));
	copier->is_open = false;
}

static void copy_piece(struct copier *copier, struct piece piece)
{
	size_t source = piece.from / CHUNK_SIZE, index = piece.to / CHUNK_SIZE;
	size_t size = chunk_size(copier->to, index);

	if (index != copier->index)
		close_chunk(copier);
	if (piece.size == size && size == chunk_size(copier->from, source)) {
		copier->is_open = false;
		copier->to.chunks[index] = copier->from.chunks[source];
		return;
	}
	if (!copier->is_open)
		read_piece(copier->pool, copier->to, index * CHUNK_SIZE, copier->bytes, size);
	copier->is_open = true;
	copier->index = index;
	read_piece(copier->pool, copier->from, piece.from, copier->bytes + piece.to % CHUNK_SIZE,
		   piece.size);
}

static void copy_region(struct chunk_pool *pool, struct chunk_list from, struct chunk_list to,
			struct region region, bool to_packed)
{
	/* Left uninitialised: clearing its buffer would cost more than most copies. */
	struct copier copier;

	copier.pool = pool;
	copier.from = from;
	copier.to = to;
	copier.is_open = false;
	copier.index = 0;
	region = join_rows(region);
	for (uint64_t at = 0; at < region_bytes(&region) && !pool->has_failed;) {
		struct piece piece = next_piece(&region, at);

		if (!to_packed)
			piece = (struct piece){
				.from = piece.to, .to = piece.from, .size = piece.size};
		copy_piece(&copier, piece);
		at += piece.size;
	}
	close_chunk(&copier);
}

struct chunk_list chunk_list_read_region(struct chunk_pool *pool, struct chunk_list whole,
					 struct region region, struct arena *arena)
{
	struct chunk_list part = chunk_list_new(region_bytes(&region), arena);

	copy_region(pool, whole, part, region, true);
	return part;
}

void chunk_list_write_region(struct chunk_pool *pool, struct chunk_list whole, struct region region,
			     struct chunk_list part)
{
	copy_region(pool, part, whole, region, false);
}

/*
 * A word that changed is replaced whole, so that the halves of two different doubles are not
 * joined. The exception is a word whose changed bytes were zero on both tracks. Those zeros stood
 * for unknown bytes beside a copy, so the bytes that were copied stay. Returns whether drift was
 * overwritten.
 */
static bool rebase_word(char *replayed, const char *before, const char *after, size_t size)
{
	bool replaces_word = false;

	for (size_t i = 0; i < size; i++)
		replaces_word |= before[i] != after[i] && (before[i] || replayed[i]);

	bool covers_drift = replaces_word && memcmp(replayed, before, size) != 0;
	for (size_t i = 0; i < size; i++)
		if (replaces_word || before[i] != after[i])
			replayed[i] = after[i];
	return covers_drift;
}

static struct digest rebase_chunk(struct chunk_pool *pool, struct chunk_list replayed,
				  struct chunk_list before, struct chunk_list after, size_t index,
				  bool *covers_drift)
{
	SCOPED_ARENA(arena);
	size_t size = chunk_size(replayed, index);
	char *merged = must(arena_alloc(&arena, 3, size)), *old = merged + size, *new = old + size;

	read_piece(pool, replayed, index * CHUNK_SIZE, merged, size);
	read_piece(pool, before, index * CHUNK_SIZE, old, size);
	read_piece(pool, after, index * CHUNK_SIZE, new, size);
	for (size_t at = 0; at < size; at += WORD_SIZE)
		*covers_drift |=
			rebase_word(merged + at, old + at, new + at, MIN(WORD_SIZE, size - at));
	return chunk_pool_hash_and_add(pool, merged, size);
}

struct chunk_list chunk_list_rebase(struct chunk_pool *pool, struct chunk_list replayed,
				    struct chunk_list before, struct chunk_list after,
				    bool *covers_drift, struct arena *arena)
{
	struct chunk_list result = chunk_list_new(replayed.size, arena);

	for (size_t i = 0; i < chunk_count(replayed); i++) {
		bool has_drift = !digest_equal(replayed.chunks[i], before.chunks[i]);

		if (digest_equal(before.chunks[i], after.chunks[i])) {
			result.chunks[i] = replayed.chunks[i];
		} else if (has_drift && chunk_pool_has(pool, before.chunks[i]) &&
			   chunk_pool_has(pool, after.chunks[i])) {
			result.chunks[i] =
				rebase_chunk(pool, replayed, before, after, i, covers_drift);
		} else {
			result.chunks[i] = after.chunks[i];
			*covers_drift |= has_drift;
		}
	}
	return result;
}
