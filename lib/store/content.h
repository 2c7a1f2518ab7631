/*
 * A content is one version of a range of memory, as a hash tree.
 *
 * The bytes are cut into chunks, which are level 0 of the tree. Their digests are joined,
 * CONTENT_FANOUT at a time, into lists, which are stored as chunks too and form level 1. That is
 * repeated until a single digest is left, so the size alone gives the shape of the tree. Equal
 * bytes have equal contents in any capture, and a small change to a large buffer costs one chunk
 * for each level.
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

/* The number of bytes that one full node at `level` covers. */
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

/* The size of chunk `index` of `size` bytes. Only the last chunk can be short. */
static inline size_t content_leaf_size(uint64_t size, size_t index)
{
	return MIN(CHUNK_SIZE, size - index * CHUNK_SIZE);
}

/* The level of the root; 0 if the bytes fit into one chunk. */
unsigned content_depth(uint64_t size);
/* The size of the node at `level` that covers `size` bytes. */
size_t content_chunk_size(unsigned level, uint64_t size);

/* Stores a chunk, and returns its digest. */
typedef struct digest content_sink(void *context, const void *chunk, size_t size);

struct content_builder {
	content_sink *sink;
	void *context;
	uint64_t size;
	size_t counts[CONTENT_MAX_DEPTH];
	struct digest lists[CONTENT_MAX_DEPTH][CONTENT_FANOUT];
};

/* With a NULL sink, the builder only computes digests. */
void content_begin(struct content_builder *builder, content_sink *sink, void *context);
/* Each `size` but the last is a multiple of CHUNK_SIZE. The total is at most CONTENT_MAX_SIZE. */
void content_add(struct content_builder *builder, const void *data, uint64_t size);
/* Adds a chunk that the sink already has. */
void content_add_digest(struct content_builder *builder, struct digest digest, size_t size);
struct content content_end(struct content_builder *builder);

/* content_begin(), content_add() and content_end() in one call. */
struct content content_of(const void *data, uint64_t size, content_sink *sink, void *context);
/* The same, given the digests of all chunks. */
struct content content_of_digests(const struct digest *chunks, uint64_t size, content_sink *sink,
				  void *context);
/* Writes the digest of each chunk of `data` to `chunks`. */
void content_hash_chunks(const void *data, uint64_t size, struct digest *chunks);
