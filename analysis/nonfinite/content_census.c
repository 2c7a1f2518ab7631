/* A census is remembered by the digest of the bytes, for whole contents and for their chunks. */
#include "analysis/nonfinite/content_census.h"

struct census_key {
	struct digest digest;
	const struct type *type;
	/* The bytes within the content or chunk, and how far into an element they begin. */
	uint64_t offset, size, phase;
	uint64_t takes_integers;
};

/* The part of a range from `at` to the end of that chunk. */
static struct census_range piece_at(const struct census_range *range, uint64_t at)
{
	uint64_t done = at - range->offset;

	return (struct census_range){
		range->type, at, MIN(range->size - done, CHUNK_SIZE - at % CHUNK_SIZE),
		(range->phase + done) % range->type->size, range->takes_integers};
}

static int read_piece(struct census_cache *cache, const struct content *content,
		      const struct census_range *piece, uint8_t *data, struct error *err)
{
	int readable = reader_can_read(cache->reader, content, piece->offset, piece->size, err);

	if (readable <= 0)
		return readable;
	cache->bytes_read += piece->size;
	return reader_read(cache->reader, content, piece->offset, data, piece->size, err) < 0 ? -1
											      : 1;
}

/* In the result, `first` counts from the piece's start. */
static struct census count_piece(const struct census_range *piece, const uint8_t *data,
				 const uint8_t *before)
{
	struct census census = census_take(
		&(struct census_window){piece->type, piece->phase, piece->phase + piece->size, data,
					before, .takes_integers = piece->takes_integers});

	if (census_count(census))
		census.first -= piece->phase;
	return census;
}

static int census_of_piece(struct census_cache *cache, const struct content *content,
			   const struct census_range *piece, struct census *census,
			   struct error *err)
{
	struct census_key key = {.type = piece->type,
				 piece->offset % CHUNK_SIZE,
				 piece->size,
				 piece->phase,
				 piece->takes_integers};
	uint8_t data[CHUNK_SIZE];

	if (reader_chunk_digest(cache->reader, content, piece->offset, &key.digest, err) < 0)
		return -1;

	const struct census *known = MAP_FIND(&cache->known, key);
	if (known) {
		*census = *known;
		return 1;
	}

	int status = read_piece(cache, content, piece, data, err);
	if (status <= 0)
		return status;
	*census = count_piece(piece, data, NULL);
	*MAP_GET(&cache->known, key, struct census) = *census;
	return 1;
}

int content_census(struct census_cache *cache, const struct content *content,
		   const struct census_range *range, struct census *census, struct error *err)
{
	struct census_key key = {content->digest, range->type,	range->offset,
				 range->size,	  range->phase, range->takes_integers};
	const struct census *known = MAP_FIND(&cache->known, key);

	*census = known ? *known : (struct census){0};
	if (known || !content_known(content))
		return known != NULL;
	for (uint64_t at = range->offset; at < range->offset + range->size;) {
		struct census_range piece = piece_at(range, at);
		struct census part;
		int status = census_of_piece(cache, content, &piece, &part, err);

		if (status <= 0)
			return status;
		part.first += at - range->offset;
		census_add(census, part);
		at += piece.size;
	}
	*MAP_GET(&cache->known, key, struct census) = *census;
	return 1;
}

static int new_in_piece(struct census_cache *cache, const struct access *access,
			const struct census_range *piece, struct census *census, struct error *err)
{
	uint8_t before[CHUNK_SIZE], after[CHUNK_SIZE];
	int status = census_of_piece(cache, &access->after, piece, census, err);

	if (status <= 0 || !census_count(*census))
		return status;
	status = read_piece(cache, &access->before, piece, before, err);
	if (status > 0)
		status = read_piece(cache, &access->after, piece, after, err);
	if (status > 0)
		*census = count_piece(piece, after, before);
	return status;
}

int content_census_of_new(struct census_cache *cache, const struct access *access,
			  const struct census_range *range, struct census *census,
			  struct error *err)
{
	*census = (struct census){0};
	if (!content_known(&access->before))
		return 0;
	for (uint64_t at = range->offset; at < range->offset + range->size;) {
		struct census_range piece = piece_at(range, at);
		struct census part;
		int status = new_in_piece(cache, access, &piece, &part, err);

		if (status <= 0)
			return status;
		part.first += at - range->offset;
		census_add(census, part);
		at += piece.size;
	}
	return 1;
}
