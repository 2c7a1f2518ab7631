/* The identity, version and SQL schema of a capture. */
#pragma once

#include "lib/store/database.h"
#include "lib/store/store.h"

enum chunk_codec {
	CODEC_RAW,
	CODEC_ZSTD,
};

/* The start of every SQLite file. Numbers are big-endian. */
struct sqlite_header {
	char magic[16];
	uint16_t page_size;
	uint8_t write_version, read_version, layout[8];
	uint32_t page_count, other[7], user_version, incremental_vacuum, application_id;
};

/* Fills an empty database with the tables of a format. */
int schema_create(struct database *database, unsigned format, struct error *err);
/* Fails unless the file's header is that of a capture that this build can read. */
int schema_identify(const char *path, struct error *err);
/* Whether the header is that of any capture, even a damaged one or one of a later format. */
bool schema_is_capture(const char *path);
/* Sets database->format, and fails unless the schema is exactly that of the format. */
int schema_verify(struct database *database, struct error *err);
