/*
 * The digests of the chunks queued so far, in a bounded amount of memory. Beyond about a million,
 * the set forgets old digests. Those chunks are then queued again, and the store drops the repeats.
 */
#pragma once

#include "lib/store/digest.h"

struct known_chunks {
	struct known_bucket *buckets;
	size_t bucket_count, added;
};

bool known_chunks_init(struct known_chunks *known);
void known_chunks_free(struct known_chunks *known);
bool known_chunks_has(const struct known_chunks *known, struct digest digest);
void known_chunks_add(struct known_chunks *known, struct digest digest);
