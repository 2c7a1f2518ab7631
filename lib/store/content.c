/* Builds a hash tree in one pass, with one open list for each level. */
#include "lib/store/content.h"

unsigned content_depth(uint64_t size)
{
	unsigned depth = 0;

	while (depth < CONTENT_MAX_DEPTH && size > content_span(depth))
		depth++;
	return depth;
}

size_t content_chunk_size(unsigned level, uint64_t size)
{
	if (!level)
		return size;
	return ((size - 1) / content_span(level - 1) + 1) * sizeof(struct digest);
}

static struct digest emit_chunk(struct content_builder *builder, const void *chunk, size_t size)
{
	return builder->sink ? builder->sink(builder->context, chunk, size)
			     : digest_of(chunk, size);
}

static struct digest close_list(struct content_builder *builder, unsigned level)
{
	size_t count = builder->counts[level];

	builder->counts[level] = 0;
	return emit_chunk(builder, builder->lists[level], count * sizeof(struct digest));
}

/*
 * A full list is closed only when a further digest arrives, since it may turn out to be the root.
 */
static void append_digest(struct content_builder *builder, unsigned level, struct digest digest)
{
	if (builder->counts[level] == CONTENT_FANOUT) {
		struct digest list = close_list(builder, level);

		if (level + 1 < CONTENT_MAX_DEPTH)
			append_digest(builder, level + 1, list);
	}
	builder->lists[level][builder->counts[level]++] = digest;
}

void content_begin(struct content_builder *builder, content_sink *sink, void *context)
{
	builder->sink = sink;
	builder->context = context;
	builder->size = 0;
	memset(builder->counts, 0, sizeof builder->counts);
}

void content_add_digest(struct content_builder *builder, struct digest digest, size_t size)
{
	append_digest(builder, 0, digest);
	builder->size += size;
}

void content_add(struct content_builder *builder, const void *data, uint64_t size)
{
	for (uint64_t at = 0; at < size; at += CHUNK_SIZE) {
		size_t length = MIN(CHUNK_SIZE, size - at);

		content_add_digest(builder, emit_chunk(builder, (const char *)data + at, length),
				   length);
	}
}

struct content content_end(struct content_builder *builder)
{
	unsigned depth = content_depth(builder->size);

	if (!builder->size)
		return (struct content){0, digest_of("", 0)};
	if (!depth)
		return (struct content){builder->size, builder->lists[0][0]};
	for (unsigned level = 0; level + 1 < depth; level++)
		append_digest(builder, level + 1, close_list(builder, level));
	return (struct content){builder->size, close_list(builder, depth - 1)};
}

struct content content_of(const void *data, uint64_t size, content_sink *sink, void *context)
{
	struct content_builder builder;

	content_begin(&builder, sink, context);
	content_add(&builder, data, size);
	return content_end(&builder);
}

struct content content_of_digests(const struct digest *chunks, uint64_t size, content_sink *sink,
				  void *context)
{
	struct content_builder builder;

	content_begin(&builder, sink, context);
	for (size_t i = 0; i < content_chunk_count(size); i++)
		content_add_digest(&builder, chunks[i], content_leaf_size(size, i));
	return content_end(&builder);
}

void content_hash_chunks(const void *data, uint64_t size, struct digest *chunks)
{
	for (size_t i = 0; i < content_chunk_count(size); i++)
		chunks[i] =
			digest_of((const char *)data + i * CHUNK_SIZE, content_leaf_size(size, i));
}
