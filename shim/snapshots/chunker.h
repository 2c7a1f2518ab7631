/* Cuts bytes into chunks, stores those that the capture needs, and makes a content of them. */
#pragma once

#include "lib/store/records.h"

struct chunker {
	/* If not, only digests are kept. */
	bool keeps_data;
	/* NULL, or for each chunk a digest that needs no storing there. Gets the new digests. */
	struct digest *known;
	struct content_builder builder;
};

void chunker_begin(struct chunker *chunker, bool keeps_data, struct digest *known);
/* Every piece but the last is a multiple of CHUNK_SIZE. */
void chunker_add(struct chunker *chunker, const void *data, uint64_t size);
/* Whether the capture needs the bytes of the chunk so many after the next. */
bool chunker_needs(const struct chunker *chunker, struct digest digest, uint64_t ahead);
/* Adds a chunk without its bytes. */
void chunker_add_digest(struct chunker *chunker, struct digest digest, size_t size);
struct content chunker_end(struct chunker *chunker);

/* Stores a region of host memory, without its gaps. */
struct content chunker_store_host_region(const void *host, struct region region);
