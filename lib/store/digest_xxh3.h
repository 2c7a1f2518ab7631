/* xxHash compiled in place, once for each instruction set. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "lib/store/digest.h"

static inline struct digest digest_xxh3(const void *data, size_t size)
{
	XXH128_canonical_t canonical;
	struct digest digest;

	XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, size));
	memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
	return digest;
}
