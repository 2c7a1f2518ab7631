/*
 * One version of a stretch of memory, as a hash tree. Its bytes are cut into chunks. The digests
 * of the chunks are listed, CONTENT_FANOUT at a time, in further chunks, and so on until a single
 * digest is left. Equal bytes therefore have equal contents, in any capture, and a small change to
 * a large buffer costs one chunk for each level.
 */
#pragma once

#include "lib/base/base.h"
#include "lib/store/digest.h"

#define CHUNK_SIZE KIB(64)
#define CONTENT_FANOUT 256
#define CONTENT_MAX_DEPTH 3
#define CONTENT_MAX_SIZE GIB(1024)

struct content {
	uint64_t size;
	struct digest digest;
};

static inline bool content_known(const struct content *content)
{
	return !digest_is_none(content->digest);
}

static inline bool content_equal(const struct content *a, const struct content *b)
{
	return a->size == b->size && digest_equal(a->digest, b->digest);
}

/* How many bytes of content one digest stands for, `level` lists above the data. */
static inline uint64_t content_span(unsigned level)
{
	uint64_t span = CHUNK_SIZE;

	while (level--)
		span *= CONTENT_FANOUT;
	return span;
}

static inline size_t content_chunk_count(uint64_t size)
{
	return (size + CHUNK_SIZE - 1) / CHUNK_SIZE;
}

/* The size of one of the chunks into which `size` bytes are cut. */
static inline size_t content_leaf_size(uint64_t size, size_t index)
{
	return MIN(CHUNK_SIZE, size - index * CHUNK_SIZE);
}

/* The levels of lists above the data. */
unsigned content_depth(uint64_t size);
/* The size of the chunk, at `level`, that stands for `size` bytes of content. */
size_t content_chunk_size(unsigned level, uint64_t size);

/* Keeps a chunk somewhere, and returns its digest. */
typedef struct digest content_sink(void *context, const void *chunk, size_t size);

struct content_builder {
	content_sink *sink;
	void *context;
	uint64_t size;
	size_t counts[CONTENT_MAX_DEPTH];
	struct digest lists[CONTENT_MAX_DEPTH][CONTENT_FANOUT];
};

/* A NULL sink keeps nothing. */
void content_begin(struct content_builder *builder, content_sink *sink, void *context);
/* Every piece but the last is a multiple of CHUNK_SIZE; together at most CONTENT_MAX_SIZE. */
void content_add(struct content_builder *builder, const void *data, uint64_t size);
/* Adds a chunk that the sink already has. */
void content_add_digest(struct content_builder *builder, struct digest digest, size_t size);
struct content content_end(struct content_builder *builder);

/* All three steps at once. */
struct content content_of(const void *data, uint64_t size, content_sink *sink, void *context);
/* The same, given the digests of all chunks. */
struct content content_of_digests(const struct digest *chunks, uint64_t size, content_sink *sink,
				  void *context);
/* The digest of each chunk. */
void content_hash_chunks(const void *data, uint64_t size, struct digest *chunks);
