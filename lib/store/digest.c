/* Chooses the build of xxHash that suits the processor. */
#include "lib/store/digest.h"

#include "lib/store/digest_xxh3.h"

struct digest digest_of(const void *data, size_t size)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2"))
		return digest_of_avx2(data, size);
#endif
	return digest_xxh3(data, size);
}

uint64_t checksum_add(uint64_t checksum, const void *data, size_t size)
{
	return XXH3_64bits_withSeed(data, size, checksum);
}
