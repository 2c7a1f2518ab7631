/* Cuts bytes into chunks, stores the chunks that the capture needs, and builds their content. */
#pragma once

#include "lib/store/records.h"

struct chunker {
	/* If false, only digests are kept. */
	bool keeps_data;
	/*
	 * NULL, or for each chunk a digest whose bytes need not be stored. Receives the new
	 * digests.
	 */
	struct digest *known;
	struct content_builder builder;
};

void chunker_begin(struct chunker *chunker, bool keeps_data, struct digest *known);
/* The size of every piece but the last must be a multiple of CHUNK_SIZE. */
void chunker_add(struct chunker *chunker, const void *data, uint64_t size);
/* Whether the capture needs the bytes of a chunk, which comes `ahead` chunks after the next one. */
bool chunker_needs(const struct chunker *chunker, struct digest digest, uint64_t ahead);
/* Adds a chunk without its bytes. */
void chunker_add_digest(struct chunker *chunker, struct digest digest, size_t size);
struct content chunker_end(struct chunker *chunker);

/* Stores a region of host memory, without the gaps between its rows and slices. */
struct content chunker_store_host_region(const void *host, struct region region);
