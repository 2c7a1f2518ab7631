/* Finds a chunk in its pack, expands and verifies it, and descends hash trees. */
#include "lib/store/chunk_reader.h"

#include <limits.h>

#include "lib/store/range_check.h"
#include "lib/store/reader.h"
#include "lib/store/schema.h"

struct chunk_location {
	int64_t codec, pack, start, stored_size;
};

static void close_packs(struct chunk_reader *reader)
{
	for (size_t i = 0; i < OPEN_PACKS; i++) {
		sqlite3_blob_close(reader->packs[i].blob);
		reader->packs[i].blob = NULL;
	}
}

void chunk_reader_free(struct chunk_reader *reader)
{
	close_packs(reader);
	ZSTD_freeDCtx(reader->zstd);
}

static bool location_is_possible(const struct chunk_location *at, int64_t size)
{
	if (at->start < 0 || at->start > INT_MAX / 2 || at->stored_size <= 0 ||
	    at->stored_size > size)
		return false;
	return at->codec == CODEC_ZSTD || (at->codec == CODEC_RAW && at->stored_size == size);
}

static int locate_chunk(struct chunk_reader *reader, struct digest digest, size_t size,
			struct chunk_location *at, struct error *err)
{
	if (database_prepare(reader->database, &reader->select,
			     "SELECT size, codec, pack, start, stored_size FROM chunk"
			     " WHERE digest = ?",
			     err) < 0)
		return -1;

	CLEANUP(reset_statement) sqlite3_stmt *stmt = reader->select;
	bind_digest(stmt, 1, &digest);
	int found = database_step(reader->database, stmt, err);
	if (found < 0)
		return -1;
	if (!found)
		return fail_damaged(reader->database, err, "a chunk of data is missing");

	*at = (struct chunk_location){sqlite3_column_int64(stmt, 1), sqlite3_column_int64(stmt, 2),
				      sqlite3_column_int64(stmt, 3), sqlite3_column_int64(stmt, 4)};
	if (size > CHUNK_SIZE || sqlite3_column_int64(stmt, 0) != (int64_t)size ||
	    !location_is_possible(at, (int64_t)size))
		return fail_damaged(reader->database, err,
				    "a chunk has an impossible size or codec");
	return 0;
}

int chunk_is_stored(struct chunk_reader *reader, struct digest digest, struct error *err)
{
	if (database_prepare(reader->database, &reader->exists,
			     "SELECT 1 FROM chunk WHERE digest = ?", err) < 0)
		return -1;

	CLEANUP(reset_statement) sqlite3_stmt *stmt = reader->exists;
	bind_digest(stmt, 1, &digest);
	return database_step(reader->database, stmt, err);
}

int chunk_require(struct chunk_reader *reader, struct digest digest, size_t size, struct error *err)
{
	struct chunk_location at;

	return locate_chunk(reader, digest, size, &at, err);
}

/*
 * Keeps a few packs open. To seek in a blob SQLite must walk its pages, and it remembers their
 * numbers only while the blob is open.
 */
static sqlite3_blob *open_pack(struct chunk_reader *reader, int64_t id)
{
	for (size_t i = 0; i < OPEN_PACKS; i++)
		if (reader->packs[i].blob && reader->packs[i].id == id)
			return reader->packs[i].blob;

	struct open_pack *pack = &reader->packs[reader->next_pack++ % OPEN_PACKS];
	sqlite3_blob_close(pack->blob);
	pack->id = id;
	sqlite3_blob_open(reader->database->db, "main", "pack", "data", id, 0, &pack->blob);
	return pack->blob;
}

static int read_stored(struct chunk_reader *reader, const struct chunk_location *at, void *data,
		       struct error *err)
{
	sqlite3_blob *blob = open_pack(reader, at->pack);
	int result = 0;

	if (blob && at->start + at->stored_size > sqlite3_blob_bytes(blob))
		result = fail_damaged(reader->database, err, "a chunk lies outside its pack");
	else if (!blob || sqlite3_blob_read(blob, data, (int)at->stored_size, (int)at->start))
		result = fail_database(reader->database, err);
	if (!reader->keep_packs_open)
		close_packs(reader);
	return result;
}

static const void *find_provided_chunk(const struct chunk_reader *reader, struct digest digest,
				       size_t size)
{
	const void *provided = NULL;

	for (struct chunk_provider *at = reader->providers; at && !provided; at = at->next)
		provided = at->find(at, digest, size);
	return provided;
}

int chunk_read(struct chunk_reader *reader, struct digest digest, void *data, size_t size,
	       struct error *err)
{
	const void *provided = find_provided_chunk(reader, digest, size);
	struct chunk_location at;

	if (provided) {
		memcpy(data, provided, size);
		return 0;
	}
	if (locate_chunk(reader, digest, size, &at, err) < 0 ||
	    read_stored(reader, &at, at.codec == CODEC_RAW ? data : reader->stored, err) < 0)
		return -1;
	if (at.codec == CODEC_ZSTD) {
		if (!reader->zstd)
			reader->zstd = ZSTD_createDCtx();
		if (!reader->zstd)
			return fail_no_memory(err);
		if (ZSTD_decompressDCtx(reader->zstd, data, size, reader->stored,
					(size_t)at.stored_size) != size)
			return fail_damaged(reader->database, err,
					    "a chunk does not expand to its stated size");
	}
	if (!digest_matches(digest, data, size))
		return fail_damaged(reader->database, err,
				    "a chunk of data does not match its hash");
	return 0;
}

static const struct digest *read_list(struct chunk_reader *reader, struct digest digest,
				      size_t size, struct error *err)
{
	struct cached_list *list = &reader->lists[digest.bytes[0] % CACHED_LISTS];

	if (list->size != size || !digest_equal(list->digest, digest)) {
		list->size = 0;
		if (chunk_read(reader, digest, list->entries, size, err) < 0)
			return NULL;
		list->digest = digest;
		list->size = size;
	}
	return list->entries;
}

static int check_range(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		       uint64_t size, struct error *err)
{
	if (!content_known(content) || content->size > CONTENT_MAX_SIZE ||
	    !range_within(offset, size, content->size))
		return fail(err, "%s: the bytes asked for were not recorded",
			    reader->database->path);
	return 0;
}

int content_chunk_digest(struct chunk_reader *reader, const struct content *content,
			 uint64_t offset, struct digest *digest, struct error *err)
{
	if (check_range(reader, content, offset, 1, err) < 0)
		return -1;
	*digest = content->digest;
	for (unsigned level = content_depth(content->size); level; level--) {
		uint64_t span = content_span(level), start = offset - offset % span;
		const struct digest *list =
			read_list(reader, *digest,
				  content_chunk_size(level, MIN(span, content->size - start)), err);

		if (!list)
			return -1;
		*digest = list[(offset - start) / content_span(level - 1)];
	}
	return 0;
}

int content_can_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		     uint64_t size, struct error *err)
{
	int found = 1;

	for (size_t i = offset / CHUNK_SIZE; found > 0 && i < content_chunk_count(offset + size);
	     i++) {
		struct digest digest;

		if (content_chunk_digest(reader, content, i * CHUNK_SIZE, &digest, err) < 0)
			return -1;
		if (!find_provided_chunk(reader, digest, content_leaf_size(content->size, i)))
			found = chunk_is_stored(reader, digest, err);
	}
	return found;
}

int content_read(struct chunk_reader *reader, const struct content *content, uint64_t offset,
		 void *data, uint64_t size, struct error *err)
{
	if (check_range(reader, content, offset, size, err) < 0)
		return -1;
	for (uint64_t done = 0; done < size;) {
		uint64_t at = offset + done, skip = at % CHUNK_SIZE;
		size_t chunk_size = MIN(CHUNK_SIZE, content->size - (at - skip));
		size_t wanted = MIN(chunk_size - skip, size - done);
		char *out = (char *)data + done;
		struct digest digest;

		if (content_chunk_digest(reader, content, at, &digest, err) < 0 ||
		    chunk_read(reader, digest, wanted == chunk_size ? out : reader->partial,
			       chunk_size, err) < 0)
			return -1;
		if (wanted != chunk_size)
			memcpy(out, reader->partial + skip, wanted);
		done += wanted;
	}
	return 0;
}
