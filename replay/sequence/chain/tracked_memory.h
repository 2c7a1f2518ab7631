/* The two tracks of each memory object, kept from the object's first use to its last. */
#pragma once

#include "lib/util/hash.h"
#include "replay/sequence/chain/memory_tracker.h"

struct tracks {
	struct chunk_list recorded, replayed;
};

struct tracked_memory {
	uint64_t id;
	struct tracks tracks;
	/* Why recorded bytes of the object were last lost, or NULL. */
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

/* Starts to track an object that is new. On failure, returns NULL and the pool has the error. */
struct tracked_memory *tracked_memory_get(struct memory_tracker *tracker, uint64_t memory);
struct tracks tracked_memory_read(struct memory_tracker *tracker,
				  const struct tracked_memory *tracked, struct region region,
				  struct arena *arena);
void tracked_memory_write(struct memory_tracker *tracker, struct tracked_memory *tracked,
			  struct region region, struct tracks tracks);

/* A capture does not say when memory was released, so this scans all commands for its last use. */
int tracked_memory_find_last_uses(struct memory_tracker *tracker, struct error *err);
/* Stops tracking the objects of which `command` was the last use. */
void tracked_memory_retire(struct memory_tracker *tracker, const struct command *command);
/* Frees the pool's chunks that no track needs, if the pool has grown enough. */
void tracked_memory_collect_garbage(struct memory_tracker *tracker);
void tracked_memory_free_all(struct memory_tracker *tracker);
