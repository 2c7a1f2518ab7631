/*
 * The bytes that an access is known to have touched: those of its region for a transfer, and those
 * that changed for a launch. Offsets count from the start of the memory object.
 */
#pragma once

#include "lib/store/reader.h"

#define NO_OFFSET UINT64_MAX

/* A reader with a budget for the work that is done through it. */
struct metered_reader {
	struct reader *reader;
	/* In steps of about 10 ns. A search that uses up the effort returns NO_OFFSET. */
	int64_t effort_left;
	/* The capture is damaged. From then on, searches return NO_OFFSET too. */
	bool failed;
	struct error *err;
};

struct footprint {
	struct metered_reader *metered;
	const struct access *access;
	bool changes_only;
	/* Which chunk of the access is loaded, counting from 1, and whether that chunk changed. */
	uint64_t chunk;
	bool chunk_changed;
	/* A light capture may have only a chunk's digests. All its bytes then count as changed. */
	bool chunk_is_absent;
	uint8_t before[CHUNK_SIZE], after[CHUNK_SIZE];
};

/* With `changes_only`, the access must have its contents before and after. */
void footprint_begin(struct footprint *footprint, struct metered_reader *metered,
		     const struct access *access, bool changes_only);

/* The first touched byte from `from` to before `end`, or NO_OFFSET. */
uint64_t footprint_next(struct footprint *footprint, uint64_t from, uint64_t end);
/* Likewise, the first byte that is in both footprints. */
uint64_t footprints_first_common(struct footprint *a, struct footprint *b, uint64_t from,
				 uint64_t end);
/* Where the loaded chunk lies. */
struct region footprint_chunk(const struct footprint *footprint);
/* One past the last byte that changed, or 0. */
uint64_t footprint_end_of_changes(struct footprint *footprint);
/* Whether a byte is known to be touched in every piece of `size` bytes from `start` to `end`. */
bool footprint_touches_each(struct footprint *footprint, uint64_t start, uint64_t end,
			    uint64_t size);
