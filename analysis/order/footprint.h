/*
 * The bytes that an access is known to have touched: those of its region for a transfer, and those
 * that changed for a launch. Offsets count from the start of the memory object.
 */
#pragma once

#include "lib/store/reader.h"

#define NO_OFFSET UINT64_MAX

/* Reads for footprints, and keeps count of the work. */
struct metered_reader {
	struct reader *reader;
	/* In steps of about 10 ns. A search that uses it up ends with NOWHERE. */
	int64_t effort_left;
	/* So does one that finds damage. */
	bool failed;
	struct error *err;
};

struct footprint {
	struct metered_reader *metered;
	const struct access *access;
	bool changes_only;
	/* Which chunk of the access is at hand, counting from 1, and whether it changed. */
	uint64_t chunk;
	bool chunk_changed;
	/* A light capture may have only its digests. All its bytes then count as changed. */
	bool chunk_is_absent;
	uint8_t before[CHUNK_SIZE], after[CHUNK_SIZE];
};

/* `changes_only` needs both contents of the access. */
void footprint_begin(struct footprint *footprint, struct metered_reader *metered,
		     const struct access *access, bool changes_only);

/* The first byte from `from` to before `end`, or NOWHERE. */
uint64_t footprint_next(struct footprint *footprint, uint64_t from, uint64_t end);
/* The same, for a byte that is in both. */
uint64_t footprints_first_common(struct footprint *a, struct footprint *b, uint64_t from,
				 uint64_t end);
/* Where the chunk at hand lies. */
struct region footprint_chunk(const struct footprint *footprint);
/* One past the last byte that changed, or 0. */
uint64_t footprint_end_of_changes(struct footprint *footprint);
/* Whether a byte is known to be touched in every piece of `size` bytes from `start` to `end`. */
bool footprint_touches_each(struct footprint *footprint, uint64_t start, uint64_t end,
			    uint64_t size);
