/* Verifies all of a capture: SQLite's structure, every record, every reference and every hash. */
#pragma once

#include "lib/store/reader.h"

struct check_totals {
	uint64_t records, chunks;
	/* The total size of the chunks, expanded and as stored. */
	uint64_t bytes, stored_bytes;
};

/* `progress` may be NULL. Stops at the first error. */
int check_capture(struct reader *reader, struct check_totals *totals,
		  void (*progress)(void *context, uint64_t done, uint64_t total), void *context,
		  struct error *err);
