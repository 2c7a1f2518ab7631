/* One side of a comparison: bytes in memory, or a content of a capture. */
#pragma once

#include "store/reader.h"

struct byte_source {
	/* With `data` the digest may be left out, at the price of reading the other side. */
	struct content content;
	/* One of these two. */
	const void *data;
	struct reader *reader;
};

/* `size` bytes from `offset` on, in place or read into `buffer`. NULL on failure. */
const uint8_t *source_read(const struct byte_source *source, uint64_t offset, uint64_t size,
			   void *buffer, struct error *err);
/* Whether the digests alone show that both have the same bytes. */
bool sources_known_equal(const struct byte_source *a, const struct byte_source *b);
