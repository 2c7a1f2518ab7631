/* XXH3-128, which names every chunk and file of a capture. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* In xxHash's canonical byte order, as `xxhsum -H2` prints it. All zeros means "no digest". */
struct digest {
	uint8_t bytes[16];
};

struct digest digest_of(const void *data, size_t size);
/* digest_of() calls this where the processor allows it. */
struct digest digest_of_avx2(const void *data, size_t size);
/* Folds bytes into a running 64-bit checksum. */
uint64_t checksum_add(uint64_t checksum, const void *data, size_t size);

static inline bool digest_equal(struct digest a, struct digest b)
{
	return memcmp(a.bytes, b.bytes, sizeof a.bytes) == 0;
}

static inline bool digest_is_none(struct digest digest)
{
	return digest_equal(digest, (struct digest){0});
}

/* Folds more bytes into `key`, to make one key from several parts. */
static inline void digest_fold(struct digest *key, const void *data, size_t size)
{
	struct digest pair[] = {*key, digest_of(size ? data : "", size)};

	*key = digest_of(pair, sizeof pair);
}

static inline void digest_fold_text(struct digest *key, const char *text)
{
	digest_fold(key, text, text ? strlen(text) : 0);
}

/* A fuzzer cannot guess hashes, and would never reach the code behind their checks. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define HASHES_ARE_CHECKED false
#else
#define HASHES_ARE_CHECKED true
#endif

static inline bool digest_matches(struct digest digest, const void *data, size_t size)
{
	return !HASHES_ARE_CHECKED || digest_equal(digest, digest_of(data, size));
}
