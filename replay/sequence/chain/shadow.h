/* A course's picture of each memory object, from its first use to its last. */
#pragma once

#include "lib/util/hash.h"
#include "replay/sequence/chain/course.h"

struct tracks {
	struct version recorded, own;
};

struct shadow {
	uint64_t id;
	struct tracks tracks;
	/* Why some of the recorded bytes were last lost, or NULL. */
	const char *loss;
	/* As in struct reset. */
	int64_t argument;
	const char *name;
	struct arena arena;
	UT_hash_handle hh;
};

static inline bool tracks_differ(struct tracks tracks)
{
	return !version_equal(tracks.recorded, tracks.own);
}

/* NULL on failure. */
struct shadow *shadow_get(struct course *course, uint64_t memory);
struct tracks shadow_take(struct course *course, const struct shadow *shadow, struct region region,
			  struct arena *arena);
void shadow_put(struct course *course, struct shadow *shadow, struct region region,
		struct tracks tracks);

/* A capture does not say when memory was released, so this looks ahead. */
int shadows_find_last_uses(struct course *course, struct error *err);
/* Forgets the memory that no later command uses. */
void shadows_retire(struct course *course, const struct command *command);
/* Frees the chunks that no shadow needs, if that is worth while. */
void shadows_tidy(struct course *course);
void shadows_free(struct course *course);
