/* One side of a comparison: bytes in memory, or a content of a capture. */
#pragma once

#include "lib/store/reader.h"

struct byte_source {
	/* With `data` the digest may be left out, at the price of reading the other side. */
	struct content content;
	/* One of these two. */
	const void *data;
	struct reader *reader;
};

int byte_source_read(const struct byte_source *source, uint64_t offset, void *data, uint64_t size,
		     struct error *err);
/* The same, but copies `likely` instead if a digest shows that those are the bytes. */
int byte_source_read_hinted(const struct byte_source *source, uint64_t offset, void *data,
			    uint64_t size, const void *likely, struct error *err);
/* Returns 1, or 0 if a light capture lacks some of the bytes, or -1. */
int byte_source_can_read(const struct byte_source *source, uint64_t offset, uint64_t size,
			 struct error *err);
/* Whether the digests alone show that both have the same bytes. */
bool byte_sources_known_equal(const struct byte_source *a, const struct byte_source *b);
/* Stands for the contents of several. */
struct digest byte_sources_digest(const struct byte_source *sources, size_t count);
