/* The only file that is compiled with -mavx2. */
#include "lib/store/digest_xxh3.h"

struct digest digest_of_avx2(const void *data, size_t size)
{
	return digest_xxh3(data, size);
}
