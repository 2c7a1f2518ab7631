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
	/* An open pack holds a read lock, so this is false while the capture is being written. */
	bool keep_packs_open;
	struct open_pack {
		int64_t id;
		sqlite3_blob *blob;
	} packs[OPEN_PACKS];
	unsigned next_pack;
	/* Recently read inner nodes of hash trees, by the first byte of their digest. */
	struct cached_list {
		struct digest digest;
		size_t size;
		struct digest entries[CONTENT_FANOUT];
	} lists[CACHED_LISTS];
	/* Scratch space for a compressed chunk, and for a chunk of which only a part is wanted. */
	char stored[CHUNK_SIZE], partial[CHUNK_SIZE];
};

/* Must be called before the database is closed. */
void chunk_reader_free(struct chunk_reader *reader);

/* Fails unless the chunk has exactly `size` bytes, which is at most CHUNK_SIZE. */
int chunk_read(struct chunk_reader *reader, struct digest digest, void *data, size_t size,
	       struct error *err);
/* Returns 1 if the file has the chunk, 0 if not, and -1 on failure. */
int chunk_is_stored(struct chunk_reader *reader, struct digest digest, struct error *err);
/* Fails unless the chunk table has such a chunk of this size. Reads no data. */
int chunk_require(struct chunk_reader *reader, struct digest digest, size_t size,
		  struct error *err);

/* These implement reader_chunk_digest(), reader_can_read() and reader_read(). */
int content_chunk_digest(struct chunk_reader *reader, const struct content *content,
			 uint64_t offset, struct digest *digest, struct error *err);
int content_can_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		     uint64_t size, struct error *err);
int content_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		 void *data, uint64_t size, struct error *err);
