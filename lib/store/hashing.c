#include "lib/store/hashing.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* More would only wait for memory. */
#define MOST_THREADS 8
#define PIECE MIB(1)
#define LEAST_FOR_A_THREAD MIB(4)

struct hashing {
	const char *data;
	uint64_t size;
	struct digest *chunks;
	_Atomic uint64_t taken;
};

static void *hash_pieces(void *context)
{
	struct hashing *hashing = context;

	for (uint64_t at; (at = atomic_fetch_add(&hashing->taken, PIECE)) < hashing->size;)
		content_hash_chunks(hashing->data + at, MIN(PIECE, hashing->size - at),
				    hashing->chunks + at / CHUNK_SIZE);
	return NULL;
}

uint64_t usable_cores(void)
{
	cpu_set_t cores;

	return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores)
							       : MOST_THREADS;
}

void hash_in_parallel(const void *data, uint64_t size, struct digest *chunks)
{
	struct hashing hashing = {.data = data, .size = size};
	uint64_t wanted = MIN(size / LEAST_FOR_A_THREAD, MOST_THREADS), started = 0;
	pthread_t helpers[MOST_THREADS];

	hashing.chunks = chunks;
	if (wanted > 1)
		wanted = MIN(wanted, usable_cores());
	while (started + 1 < wanted &&
	       pthread_create(&helpers[started], NULL, hash_pieces, &hashing) == 0)
		started++;
	hash_pieces(&hashing);
	while (started)
		pthread_join(helpers[--started], NULL);
}
