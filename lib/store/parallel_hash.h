/* Hashes large memory on several cores. No thread outlives the call, so forking stays safe. */
#pragma once

#include "lib/store/content.h"

/* As content_hash_chunks(). */
void parallel_hash_chunks(const void *data, uint64_t size, struct digest *chunks);
/* The number of cores that this process may run on. */
uint64_t usable_cores(void);
