#include "shim/capture/known_chunks.h"

#include <stdlib.h>

#define BUCKETS (1u << 17)
#define BUCKET_SIZE 8

/* Newest first. */
struct known_bucket {
	struct digest digests[BUCKET_SIZE];
};

bool known_chunks_init(struct known_chunks *known)
{
	known->buckets = calloc(BUCKETS, sizeof *known->buckets);
	return known->buckets != NULL;
}

void known_chunks_free(struct known_chunks *known)
{
	free(known->buckets);
	known->buckets = NULL;
}

static struct digest *bucket_of(const struct known_chunks *known, struct digest digest)
{
	uint32_t index;

	memcpy(&index, digest.bytes, sizeof index);
	return known->buckets[index % BUCKETS].digests;
}

bool known_chunks_has(const struct known_chunks *known, struct digest digest)
{
	const struct digest *bucket = bucket_of(known, digest);

	for (size_t i = 0; i < BUCKET_SIZE; i++)
		if (digest_equal(bucket[i], digest))
			return true;
	return false;
}

void known_chunks_add(struct known_chunks *known, struct digest digest)
{
	struct digest *bucket = bucket_of(known, digest);

	memmove(bucket + 1, bucket, (BUCKET_SIZE - 1) * sizeof *bucket);
	bucket[0] = digest;
}
