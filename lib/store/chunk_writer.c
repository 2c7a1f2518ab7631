/* Decides from a sample whether a chunk is worth compressing, and appends the chunk to a pack. */
#include "lib/store/chunk_writer.h"

#include <stdlib.h>

#include "lib/store/content.h"
#include "lib/store/schema.h"

#define SAMPLE_SIZE KIB(1)
/* A direct pack may stay partly empty, which would bloat a small capture. */
#define MIN_BYTES_BEFORE_DIRECT MIB(8)
#define PACK_CAPACITY (PACK_SIZE + CHUNK_SIZE)

int chunk_writer_init(struct chunk_writer *writer, struct database *database, struct error *err)
{
	*writer = (struct chunk_writer){
		.database = database,
		.zstd = ZSTD_createCCtx(),
		.data = malloc(PACK_CAPACITY),
	};
	if (!writer->zstd || !writer->data)
		return fail_no_memory(err);
	if (database_prepare(database, &writer->insert_chunk,
			     "INSERT INTO chunk VALUES(?, ?, ?, ?, ?, ?)", err) < 0 ||
	    database_prepare(database, &writer->find_chunk, "SELECT 1 FROM chunk WHERE digest = ?",
			     err) < 0 ||
	    database_prepare(database, &writer->insert_pack, "INSERT INTO pack VALUES(?, ?)", err) <
		    0)
		return -1;
	return database_integer(database, "SELECT coalesce(max(id), 0) + 1 FROM pack",
				&writer->next_pack, err);
}

void chunk_writer_free(struct chunk_writer *writer)
{
	chunk_writer_abandon(writer);
	ZSTD_freeCCtx(writer->zstd);
	free(writer->data);
}

/* Compresses into the free part of the buffered pack. Returns the new size, at most `size`. */
static size_t compress_into_pack(struct chunk_writer *writer, const void *data, size_t size,
				 int level)
{
	size_t compressed = ZSTD_compressCCtx(writer->zstd, writer->data + writer->buffered.used,
					      size, data, size, level);

	return ZSTD_isError(compressed) ? size : compressed;
}

static bool saves_a_quarter(size_t size, size_t compressed)
{
	return compressed < size - size / 4;
}

/* 256 * log2(value), interpolated linearly between the powers of two. */
static size_t scaled_log(unsigned value)
{
	unsigned whole = 31 - (unsigned)__builtin_clz(value);

	return (whole - 1) * 256 + (value << 8 >> whole);
}

/* The size that a sample would have under an ideal code for the frequencies of its bytes. */
static size_t entropy_size(const uint8_t *sample)
{
	unsigned counts[256] = {0};
	size_t bits = SAMPLE_SIZE * scaled_log(SAMPLE_SIZE);

	for (size_t i = 0; i < SAMPLE_SIZE; i++)
		counts[sample[i]]++;
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		if (counts[i])
			bits -= counts[i] * scaled_log(counts[i]);
	return bits / 256 / 8;
}

/*
 * Compressing floating-point noise is slower than writing it, and even a sample is slow once zstd
 * builds its Huffman tables. So the gain of entropy coding is estimated here, and zstd runs at a
 * negative level, at which it only looks for repeats.
 */
static bool looks_compressible(struct chunk_writer *writer, const uint8_t *sample)
{
	size_t coded = entropy_size(sample);

	return saves_a_quarter(SAMPLE_SIZE, coded) ||
	       saves_a_quarter(SAMPLE_SIZE, compress_into_pack(writer, sample, SAMPLE_SIZE, -1) *
						    coded / SAMPLE_SIZE);
}

/* Returns the compressed size, or 0 if the chunk is to be stored raw. */
static size_t compress_if_worthwhile(struct chunk_writer *writer, const uint8_t *data, size_t size)
{
	if (size > 2 * SAMPLE_SIZE && !looks_compressible(writer, data + size / 2))
		return 0;

	size_t compressed = compress_into_pack(writer, data, size, 1);
	return saves_a_quarter(size, compressed) ? compressed : 0;
}

static int chunk_exists(struct chunk_writer *writer, struct digest digest, struct error *err)
{
	CLEANUP(reset_statement) sqlite3_stmt *stmt = writer->find_chunk;

	bind_digest(stmt, 1, &digest);
	return database_step(writer->database, stmt, err);
}

static int close_blob(struct chunk_writer *writer, struct error *err)
{
	int status = sqlite3_blob_close(writer->blob);

	writer->blob = NULL;
	return status == SQLITE_OK ? 0 : fail_database(writer->database, err);
}

static int write_direct(struct chunk_writer *writer, const void *data, struct error *err)
{
	struct pack_cursor *pack = &writer->direct;

	if (!pack->used) {
		sqlite3_bind_int64(writer->insert_pack, 1, pack->id);
		sqlite3_bind_zeroblob(writer->insert_pack, 2, (int)PACK_SIZE);
		if (database_run(writer->database, writer->insert_pack, err) < 0)
			return -1;
	}
	if ((!writer->blob && sqlite3_blob_open(writer->database->db, "main", "pack", "data",
						pack->id, 1, &writer->blob)) ||
	    sqlite3_blob_write(writer->blob, data, (int)CHUNK_SIZE, (int)pack->used))
		return fail_database(writer->database, err);
	pack->used = (pack->used + CHUNK_SIZE) % PACK_SIZE;
	return pack->used ? 0 : close_blob(writer, err);
}

static int write_buffered(struct chunk_writer *writer, struct error *err)
{
	struct pack_cursor *pack = &writer->buffered;

	if (!pack->used)
		return 0;
	sqlite3_bind_int64(writer->insert_pack, 1, pack->id);
	sqlite3_bind_blob64(writer->insert_pack, 2, writer->data, pack->used, SQLITE_STATIC);
	pack->used = 0;
	return database_run(writer->database, writer->insert_pack, err);
}

int chunk_writer_put(struct chunk_writer *writer, struct digest digest, const void *data,
		     size_t size, struct error *err)
{
	int found = chunk_exists(writer, digest, err);

	if (found)
		return found < 0 ? -1 : 0;

	sqlite3_stmt *stmt = writer->insert_chunk;
	size_t compressed = compress_if_worthwhile(writer, data, size);
	size_t stored = compressed ? compressed : size;
	bool is_bulk = stored == CHUNK_SIZE;

	if (is_bulk)
		writer->bulk_bytes += stored;

	bool is_direct = is_bulk && writer->bulk_bytes > MIN_BYTES_BEFORE_DIRECT;
	struct pack_cursor *pack = is_direct ? &writer->direct : &writer->buffered;

	if (!pack->used)
		pack->id = writer->next_pack++;
	bind_digest(stmt, 1, &digest);
	sqlite3_bind_int64(stmt, 2, (int64_t)size);
	sqlite3_bind_int(stmt, 3, compressed ? CODEC_ZSTD : CODEC_RAW);
	sqlite3_bind_int64(stmt, 4, pack->id);
	sqlite3_bind_int64(stmt, 5, (int64_t)pack->used);
	sqlite3_bind_int64(stmt, 6, (int64_t)stored);
	if (database_run(writer->database, stmt, err) < 0)
		return -1;
	writer->chunk_count++;
	if (is_direct)
		return write_direct(writer, data, err);
	if (!compressed)
		memcpy(writer->data + pack->used, data, size);
	pack->used += stored;
	return pack->used < PACK_SIZE ? 0 : write_buffered(writer, err);
}

int chunk_writer_flush(struct chunk_writer *writer, struct error *err)
{
	return close_blob(writer, err) < 0 ? -1 : write_buffered(writer, err);
}

void chunk_writer_abandon(struct chunk_writer *writer)
{
	sqlite3_blob_close(writer->blob);
	writer->blob = NULL;
	writer->buffered.used = writer->direct.used = 0;
}
