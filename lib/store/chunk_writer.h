/*
 * Stores each chunk once, compressed if that pays. Chunks are laid end to end in packs, which are
 * rows of about a megabyte.
 */
#pragma once

#include <zstd.h>

#include "lib/store/database.h"

#define PACK_SIZE MIB(1)

struct pack_cursor {
	int64_t id;
	size_t used;
};

struct chunk_writer {
	struct database *database;
	sqlite3_stmt *find_chunk, *insert_chunk, *insert_pack;
	ZSTD_CCtx *zstd;
	int64_t next_pack;
	/* The pack being filled in memory. */
	struct pack_cursor buffered;
	char *data;
	/*
	 * The pack for whole chunks that do not compress. It is written in place through `blob`,
	 * which saves two copies.
	 */
	struct pack_cursor direct;
	sqlite3_blob *blob;
	/* `bulk_bytes` counts the bytes of whole chunks that did not compress. */
	uint64_t chunk_count, bulk_bytes;
};

int chunk_writer_init(struct chunk_writer *writer, struct database *database, struct error *err);
void chunk_writer_free(struct chunk_writer *writer);

int chunk_writer_put(struct chunk_writer *writer, struct digest digest, const void *data,
		     size_t size, struct error *err);
/* Must be called before every commit. */
int chunk_writer_flush(struct chunk_writer *writer, struct error *err);
/* Must be called before every rollback. */
void chunk_writer_abandon(struct chunk_writer *writer);
