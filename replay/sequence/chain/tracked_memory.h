/* A course's picture of each memory object, from its first use to its last. */
#pragma once

#include "lib/util/hash.h"
#include "replay/sequence/chain/memory_tracker.h"

struct tracks {
	struct chunk_list recorded, replayed;
};

struct tracked_memory {
	uint64_t id;
	struct tracks tracks;
	/* Why some of the recorded bytes were last lost, or NULL. */
	const char *lost_reason;
	/* As in struct drift_reset. */
	int64_t argument;
	const char *name;
	struct arena arena;
	UT_hash_handle hh;
};

static inline bool tracks_differ(struct tracks tracks)
{
	return !chunk_list_equal(tracks.recorded, tracks.replayed);
}

/* NULL on failure. */
struct tracked_memory *tracked_memory_get(struct memory_tracker *tracker, uint64_t memory);
struct tracks tracked_memory_read(struct memory_tracker *tracker,
				  const struct tracked_memory *tracked, struct region region,
				  struct arena *arena);
void tracked_memory_write(struct memory_tracker *tracker, struct tracked_memory *tracked,
			  struct region region, struct tracks tracks);

/* A capture does not say when memory was released, so this looks ahead. */
int tracked_memory_find_last_uses(struct memory_tracker *tracker, struct error *err);
/* Forgets the memory that no later command uses. */
void tracked_memory_retire(struct memory_tracker *tracker, const struct command *command);
/* Frees the chunks that no shadow needs, if that is worth while. */
void tracked_memory_collect_garbage(struct memory_tracker *tracker);
void tracked_memory_free_all(struct memory_tracker *tracker);
