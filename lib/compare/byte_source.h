/* The bytes of one side of a comparison, either in memory or in a capture. */
#pragma once

#include "lib/store/reader.h"

struct byte_source {
	/*
	 * If `data` is set the digest may be left out, but equal sides must then be read to be
	 * found equal.
	 */
	struct content content;
	/* The bytes are at `data`; if that is NULL, they are read through `reader`. */
	const void *data;
	struct reader *reader;
};

int byte_source_read(const struct byte_source *source, uint64_t offset, void *data, uint64_t size,
		     struct error *err);
/*
 * As byte_source_read(), but saves the read if the digest shows that `likely` has the same bytes.
 */
int byte_source_read_hinted(const struct byte_source *source, uint64_t offset, void *data,
			    uint64_t size, const void *likely, struct error *err);
/* Returns 1 if the bytes can be read, 0 if a light capture lacks some of them, or -1. */
int byte_source_can_read(const struct byte_source *source, uint64_t offset, uint64_t size,
			 struct error *err);
/* Whether the digests alone show that both have the same bytes. */
bool byte_sources_known_equal(const struct byte_source *a, const struct byte_source *b);
/* One digest over the contents of all the sources. */
struct digest byte_sources_digest(const struct byte_source *sources, size_t count);
