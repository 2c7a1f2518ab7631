/* Stores each chunk once, compressed if that pays, in packs of about a megabyte. */
#pragma once

#include <zstd.h>

#include "store/database.h"

#define PACK_SIZE MIB(1)

struct chunk_writer {
	struct database *database;
	sqlite3_stmt *find_chunk, *insert_chunk, *insert_pack;
	ZSTD_CCtx *zstd;
	/* The pack being filled. */
	int64_t pack;
	char *data;
	size_t used;
};

int chunk_writer_init(struct chunk_writer *writer, struct database *database, struct error *err);
void chunk_writer_free(struct chunk_writer *writer);

int chunk_writer_put(struct chunk_writer *writer, struct digest digest, const void *data,
		     size_t size, struct error *err);
/* Must precede every commit. */
int chunk_writer_flush(struct chunk_writer *writer, struct error *err);
