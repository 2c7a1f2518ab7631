#include "replay/sequence/chain/version.h"

#include "lib/base/must.h"
#include "lib/store/hashing.h"

#define WORD sizeof(uint64_t)

static size_t chunk_count(struct version version)
{
	return content_chunk_count(version.size);
}

static size_t chunk_size(struct version version, size_t index)
{
	return content_leaf_size(version.size, index);
}

struct version version_new(uint64_t size, struct arena *arena)
{
	return (struct version){
		size, must(arena_alloc(arena, content_chunk_count(size), sizeof(struct digest)))};
}

struct version version_of_content(struct pool *pool, const struct content *content,
				  struct arena *arena)
{
	struct version version = version_new(content->size, arena);

	for (size_t i = 0; i < chunk_count(version) && !pool->has_failed; i++)
		pool_note(pool, reader_chunk_digest(pool->reader, content, i * CHUNK_SIZE,
						    &version.chunks[i], &pool->error));
	return version;
}

struct version version_of_bytes(struct pool *pool, const void *data, uint64_t size,
				struct arena *arena)
{
	struct version version = version_new(size, arena);

	hash_in_parallel(data, size, version.chunks);
	version_offer(pool, version, data);
	return version;
}

struct version version_of_fill(struct pool *pool, const struct content *pattern, uint64_t size,
			       struct arena *arena)
{
	struct version version = version_new(size, arena);
	size_t period = pattern->size, count = chunk_count(version);
	const char *bytes =
		period && period <= CHUNK_SIZE ? pool_bytes(pool, pattern->digest, period) : NULL;

	if (!bytes)
		return version;

	/* The pixels of three channels do not divide a chunk, so a chunk can start anywhere. */
	size_t length = MIN(size, CHUNK_SIZE) + period;
	char *repeated = must(arena_alloc(arena, length, 1));
	for (size_t at = 0; at < length; at += period)
		memcpy(repeated + at, bytes, MIN(period, length - at));
	for (size_t i = 0; i < count; i++)
		version.chunks[i] = i && i + 1 < count && CHUNK_SIZE % period == 0
					    ? version.chunks[0]
					    : pool_put(pool, repeated + i * CHUNK_SIZE % period,
						       chunk_size(version, i));
	return version;
}

struct content version_content(struct pool *pool, struct version version)
{
	return content_of_digests(version.chunks, version.size, pool_put, pool);
}

bool version_equal(struct version a, struct version b)
{
	return a.size == b.size &&
	       memcmp(a.chunks, b.chunks, chunk_count(a) * sizeof *a.chunks) == 0;
}

bool version_is_whole(struct pool *pool, struct version version)
{
	for (size_t i = 0; i < chunk_count(version); i++)
		if (!pool_has(pool, version.chunks[i]))
			return false;
	return true;
}

void version_offer(struct pool *pool, struct version version, const void *data)
{
	for (size_t i = 0; i < chunk_count(version); i++)
		pool_offer(pool, version.chunks[i], (const char *)data + i * CHUNK_SIZE,
			   chunk_size(version, i));
}

void version_mark(struct pool *pool, struct version version)
{
	for (size_t i = 0; i < chunk_count(version); i++)
		pool_mark(pool, version.chunks[i]);
}

static void read_piece(struct pool *pool, struct version version, uint64_t offset, char *data,
		       size_t size)
{
	size_t index = offset / CHUNK_SIZE;
	const char *bytes = pool_bytes(pool, version.chunks[index], chunk_size(version, index));

	if (bytes)
		memcpy(data, bytes + offset % CHUNK_SIZE, size);
	else
		memset(data, 0, size);
}

/* Bytes that lie in one chunk on both sides of a copy. */
struct piece {
	uint64_t from, to, size;
};

/* Rows without gaps are one long row, as a whole image's are. */
static struct region joined(struct region region)
{
	uint64_t bytes = region_bytes(&region);

	return region_end(&region) - region.offset == bytes ? region_range(region.offset, bytes)
							    : region;
}

/* From the region to the packed bytes, starting at byte `at` of those. */
static struct piece piece_at(const struct region *region, uint64_t at)
{
	uint64_t row = at / region->width, column = at % region->width;
	uint64_t place = region->offset + row / region->height * region->slice_pitch +
			 row % region->height * region->row_pitch + column;
	uint64_t room = CHUNK_SIZE - MAX(at % CHUNK_SIZE, place % CHUNK_SIZE);

	return (struct piece){place, at, MIN(room, region->width - column)};
}

/* A chunk of the destination that is being changed. */
struct copier {
	struct pool *pool;
	struct version from, to;
	bool is_open;
	size_t index;
	char bytes[CHUNK_SIZE];
};

static void close_chunk(struct copier *copier)
{
	if (copier->is_open)
		copier->to.chunks[copier->index] = pool_put(copier->pool, copier->bytes,
							    chunk_size(copier->to, copier->index));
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

static void copy_region(struct pool *pool, struct version from, struct version to,
			struct region region, bool packs)
{
	/* Left uninitialised: clearing its buffer would cost more than most copies. */
	struct copier copier;

	copier.pool = pool;
	copier.from = from;
	copier.to = to;
	copier.is_open = false;
	copier.index = 0;
	region = joined(region);
	for (uint64_t at = 0; at < region_bytes(&region) && !pool->has_failed;) {
		struct piece piece = piece_at(&region, at);

		copy_piece(&copier, packs ? piece : (struct piece){at, piece.from, piece.size});
		at += piece.size;
	}
	close_chunk(&copier);
}

struct version version_take(struct pool *pool, struct version whole, struct region region,
			    struct arena *arena)
{
	struct version part = version_new(region_bytes(&region), arena);

	copy_region(pool, whole, part, region, true);
	return part;
}

void version_put(struct pool *pool, struct version whole, struct region region, struct version part)
{
	copy_region(pool, part, whole, region, false);
}

/*
 * A word that changed is taken whole, lest the halves of two doubles be joined. But where only
 * zeros changed, those stood for unknown bytes beside a copy, and what was copied stays. Returns
 * whether a difference between `own` and `before` was covered.
 */
static bool rebase_word(char *own, const char *before, const char *after, size_t size)
{
	bool takes_all = false;

	for (size_t i = 0; i < size; i++)
		takes_all |= before[i] != after[i] && (before[i] || own[i]);

	bool covers = takes_all && memcmp(own, before, size) != 0;
	for (size_t i = 0; i < size; i++)
		if (takes_all || before[i] != after[i])
			own[i] = after[i];
	return covers;
}

static struct digest rebase_chunk(struct pool *pool, struct version own, struct version before,
				  struct version after, size_t index, bool *covers)
{
	SCOPED_ARENA(arena);
	size_t size = chunk_size(own, index);
	char *mine = must(arena_alloc(&arena, 3, size)), *old = mine + size, *new = old + size;

	read_piece(pool, own, index * CHUNK_SIZE, mine, size);
	read_piece(pool, before, index * CHUNK_SIZE, old, size);
	read_piece(pool, after, index * CHUNK_SIZE, new, size);
	for (size_t at = 0; at < size; at += WORD)
		*covers |= rebase_word(mine + at, old + at, new + at, MIN(WORD, size - at));
	return pool_put(pool, mine, size);
}

struct version version_rebase(struct pool *pool, struct version own, struct version before,
			      struct version after, bool *covers, struct arena *arena)
{
	struct version result = version_new(own.size, arena);

	for (size_t i = 0; i < chunk_count(own); i++) {
		bool has_drift = !digest_equal(own.chunks[i], before.chunks[i]);

		if (digest_equal(before.chunks[i], after.chunks[i])) {
			result.chunks[i] = own.chunks[i];
		} else if (has_drift && pool_has(pool, before.chunks[i]) &&
			   pool_has(pool, after.chunks[i])) {
			result.chunks[i] = rebase_chunk(pool, own, before, after, i, covers);
		} else {
			result.chunks[i] = after.chunks[i];
			*covers |= has_drift;
		}
	}
	return result;
}
