/* Threads take pieces of the data from a shared counter. The caller is one of them. */
#include "lib/store/parallel_hash.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* More threads would only wait for memory. */
#define MAX_THREADS 8
#define PIECE_SIZE MIB(1)
#define MIN_BYTES_PER_THREAD MIB(4)

struct hash_work {
	const char *data;
	uint64_t size;
	struct digest *chunks;
	_Atomic uint64_t next_offset;
};

static void *hash_pieces(void *context)
{
	struct hash_work *work = context;

	for (uint64_t at; (at = atomic_fetch_add(&work->next_offset, PIECE_SIZE)) < work->size;)
		content_hash_chunks(work->data + at, MIN(PIECE_SIZE, work->size - at),
				    work->chunks + at / CHUNK_SIZE);
	return NULL;
}

uint64_t usable_cores(void)
{
	cpu_set_t cores;

	return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint64_t)CPU_COUNT(&cores)
							       : MAX_THREADS;
}

void parallel_hash_chunks(const void *data, uint64_t size, struct digest *chunks)
{
	struct hash_work work = {.data = data, .size = size};
	uint64_t wanted = MIN(size / MIN_BYTES_PER_THREAD, MAX_THREADS), started = 0;
	pthread_t threads[MAX_THREADS];

	work.chunks = chunks;
	if (wanted > 1)
		wanted = MIN(wanted, usable_cores());
	while (started + 1 < wanted &&
	       pthread_create(&threads[started], NULL, hash_pieces, &work) == 0)
		started++;
	hash_pieces(&work);
	while (started)
		pthread_join(threads[--started], NULL);
}
