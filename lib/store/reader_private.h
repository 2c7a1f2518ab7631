/* The inside of a reader, for the rest of the store. */
#pragma once

#include "lib/store/chunk_reader.h"
#include "lib/store/command_scan.h"
#include "lib/store/reader.h"
#include "lib/store/rows.h"
#include "lib/store/stream.h"

struct reader {
	struct database database;
	struct rows rows;
	struct chunk_reader chunks;
	const struct run *run;
	struct failed_calls failed_calls;
	sqlite3_stmt *next_launch, *next_id[RECORD_KINDS];
	struct cached_record *record_cache[RECORD_KINDS];
	uint64_t counts[COMMAND_KINDS];
	struct launch_index launch_index;
	struct command_stats stats;
	/* Recently read memory objects, by id. */
	struct memory memories[256];
};

/* Reads and validates any record, bypassing the caches. */
int reader_load(struct reader *reader, enum record_kind kind, uint64_t id, void *record,
		struct arena *arena, struct error *err);
