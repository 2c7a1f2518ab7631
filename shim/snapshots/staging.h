/*
 * A staging is host memory that a queued read fills. Nothing may wait for room here, since the
 * reads that would free it can be behind a gate. Past a budget, stagings lie in unnamed files
 * instead.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum staging_storage {
	STAGING_HEAP,
	STAGING_FILE,
	STAGING_BORROWED,
};

struct staging {
	void *data;
	size_t size;
	enum staging_storage storage;
	/* The data starts with this many digests, each of which stands for one chunk. */
	size_t digest_count;
	/* For STAGING_FILE: the file in which the data lies; held. */
	struct spill_file *spill;
};

/* A staging without memory yet, for `size` bytes of which `digest_count` chunks come as digests. */
struct staging staging_shape(uint64_t size, uint64_t digest_count);
bool staging_allocate(struct staging *staging, struct staging shape);
void staging_free(struct staging *staging);
/* Whether `size` more bytes would exceed the budget. */
bool staging_exceeds_budget(size_t size);
/* A forked child must not use its parent's spill files, which the two share. */
void staging_reset_in_child(void);
