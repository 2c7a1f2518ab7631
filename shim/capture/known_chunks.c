/* A hash table in which a full bucket drops its oldest digest. */
#include "shim/capture/known_chunks.h"

#include <stdlib.h>

/* The table starts small: touching each page of the largest takes longer than a short run. */
#define MIN_BUCKETS (1u << 10)
#define MAX_BUCKETS (1u << 17)
#define BUCKET_SIZE 8

/* Newest first. */
struct known_bucket {
	struct digest digests[BUCKET_SIZE];
};

bool known_chunks_init(struct known_chunks *known)
{
	*known = (struct known_chunks){calloc(MIN_BUCKETS, sizeof *known->buckets), MIN_BUCKETS, 0};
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
	return known->buckets[index & (known->bucket_count - 1)].digests;
}

bool known_chunks_has(const struct known_chunks *known, struct digest digest)
{
	const struct digest *bucket = bucket_of(known, digest);

	for (size_t i = 0; i < BUCKET_SIZE; i++)
		if (digest_equal(bucket[i], digest))
			return true;
	return false;
}

static void insert(struct known_chunks *known, struct digest digest)
{
	struct digest *bucket = bucket_of(known, digest);

	memmove(bucket + 1, bucket, (BUCKET_SIZE - 1) * sizeof *bucket);
	bucket[0] = digest;
}

static void grow(struct known_chunks *known)
{
	struct known_chunks larger = *known;

	larger.bucket_count *= 2;
	larger.buckets = calloc(larger.bucket_count, sizeof *larger.buckets);
	if (!larger.buckets)
		return;
	for (size_t i = 0; i < known->bucket_count; i++)
		for (size_t j = BUCKET_SIZE; j--;)
			if (!digest_is_none(known->buckets[i].digests[j]))
				insert(&larger, known->buckets[i].digests[j]);
	free(known->buckets);
	*known = larger;
}

void known_chunks_add(struct known_chunks *known, struct digest digest)
{
	if (++known->added > known->bucket_count * BUCKET_SIZE / 4 &&
	    known->bucket_count < MAX_BUCKETS)
		grow(known);
	insert(known, digest);
}
