#include "lib/compare/byte_source.h"

int byte_source_read(const struct byte_source *source, uint64_t offset, void *data, uint64_t size,
		     struct error *err)
{
	if (!source->data)
		return reader_read(source->reader, &source->content, offset, data, size, err);
	memcpy(data, (const char *)source->data + offset, size);
	return 0;
}

int byte_source_read_hinted(const struct byte_source *source, uint64_t offset, void *data,
			    uint64_t size, const void *likely, struct error *err)
{
	struct digest digest;

	if (source->data || offset % CHUNK_SIZE || size != CHUNK_SIZE)
		return byte_source_read(source, offset, data, size, err);
	if (reader_chunk_digest(source->reader, &source->content, offset, &digest, err) < 0)
		return -1;
	if (!digest_equal(digest, digest_of(likely, size)))
		return byte_source_read(source, offset, data, size, err);
	memcpy(data, likely, size);
	return 0;
}

int byte_source_can_read(const struct byte_source *source, uint64_t offset, uint64_t size,
			 struct error *err)
{
	return source->data ? 1
			    : reader_can_read(source->reader, &source->content, offset, size, err);
}

bool byte_sources_known_equal(const struct byte_source *a, const struct byte_source *b)
{
	return content_known(&a->content) && content_equal(&a->content, &b->content);
}

struct digest byte_sources_digest(const struct byte_source *sources, size_t count)
{
	struct digest all = {0};

	for (size_t i = 0; i < count; i++)
		digest_fold(&all, &sources[i].content, sizeof sources[i].content);
	return all;
}
