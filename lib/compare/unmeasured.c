#include "lib/compare/unmeasured.h"

#include "lib/util/util.h"

/* Gets the size and digest of the chunk that holds the compared byte `at`. */
static int chunk_of(struct compared_side side, uint64_t at, struct content *chunk,
		    struct error *err)
{
	const struct byte_source *source = side.source;
	size_t index = (side.offset + at) / CHUNK_SIZE;

	chunk->size = content_leaf_size(source->content.size, index);
	if (!source->data)
		return reader_chunk_digest(source->reader, &source->content, side.offset + at,
					   &chunk->digest, err);
	chunk->digest = digest_of((const char *)source->data + index * CHUNK_SIZE, chunk->size);
	return 0;
}

static void add_range(struct unmeasured *result, uint64_t offset, uint64_t size,
		      struct arena *arena)
{
	struct byte_range *last = result->bytes ? &result->ranges[result->range_count - 1] : NULL;

	result->bytes += size;
	if (last && last->offset + last->size == offset) {
		last->size += size;
		return;
	}
	*APPEND(arena, result->ranges, result->range_count) = (struct byte_range){offset, size};
}

int compare_unmeasured(struct compared_side reference, struct compared_side other, uint64_t size,
		       struct difference_filter *filter, struct unmeasured *result,
		       struct arena *arena, struct error *err)
{
	int readable = byte_source_can_read(reference.source, reference.offset, size, err);

	if (readable > 0)
		readable = byte_source_can_read(other.source, other.offset, size, err);
	if (readable < 0)
		return -1;
	if (readable)
		return 0;
	*result = (struct unmeasured){0};
	if (reference.offset % CHUNK_SIZE != other.offset % CHUNK_SIZE) {
		add_range(result, 0, size, arena);
		return 1;
	}
	for (uint64_t at = 0, length; at < size; at += length) {
		struct content a, b;

		length = MIN(size - at, CHUNK_SIZE - (reference.offset + at) % CHUNK_SIZE);
		if (chunk_of(reference, at, &a, err) < 0 || chunk_of(other, at, &b, err) < 0)
			return -1;
		if (content_equal(&a, &b) || (filter && !filter->counts(filter, at, length)))
			continue;
		add_range(result, at, length, arena);
		/*
		 * A chunk that reaches beyond the compared bytes counts only if both sides have the
		 * same layout.
		 */
		result->is_certain |= a.size == b.size &&
				      (length == a.size || (reference.offset == other.offset &&
							    reference.source->content.size ==
								    other.source->content.size));
	}
	return 1;
}
