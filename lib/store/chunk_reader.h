/* Reads chunks and contents, and verifies every hash on the way. */
#pragma once

#include <zstd.h>

#include "lib/store/content.h"
#include "lib/store/database.h"

#define OPEN_PACKS 4
#define CACHED_LISTS 64

struct chunk_reader {
	struct database *database;
	struct chunk_provider *providers;
	sqlite3_stmt *select, *exists;
	ZSTD_DCtx *zstd;
	/* An open pack holds a lock, which would stall the writer of a live capture. */
	bool keep_packs_open;
	struct open_pack {
		int64_t id;
		sqlite3_blob *blob;
	} packs[OPEN_PACKS];
	unsigned next_pack;
	struct cached_list {
		struct digest digest;
		size_t size;
		struct digest entries[CONTENT_FANOUT];
	} lists[CACHED_LISTS];
	char stored[CHUNK_SIZE], partial[CHUNK_SIZE];
};

/* Must precede closing the database. */
void chunk_reader_free(struct chunk_reader *reader);

/* `size` is what the chunk must have, at most CHUNK_SIZE. */
int chunk_read(struct chunk_reader *reader, struct digest digest, void *data, size_t size,
	       struct error *err);
/* Returns 1, 0, or -1. */
int chunk_is_stored(struct chunk_reader *reader, struct digest digest, struct error *err);
/* Fails unless a chunk of that size is listed. Reads no data. */
int chunk_require(struct chunk_reader *reader, struct digest digest, size_t size,
		  struct error *err);

int content_chunk_digest(struct chunk_reader *reader, const struct content *content,
			 uint64_t offset, struct digest *digest, struct error *err);
int content_can_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		     uint64_t size, struct error *err);
int content_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		 void *data, uint64_t size, struct error *err);
