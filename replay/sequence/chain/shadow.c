#include "replay/sequence/chain/shadow.h"

static struct shadow *find_shadow(const struct course *course, uint64_t memory)
{
	struct shadow *shadow;

	HASH_FIND(hh, course->shadows, &memory, sizeof memory, shadow);
	return shadow;
}

struct shadow *shadow_get(struct course *course, uint64_t memory)
{
	struct shadow *shadow = find_shadow(course, memory);
	struct pool *pool = &course->pool;
	struct memory record;

	if (shadow || pool->has_failed ||
	    !pool_note(pool, reader_memory(pool->reader, memory, &record, &pool->error)))
		return shadow;
	shadow = must(malloc(sizeof *shadow));
	*shadow = (struct shadow){memory, .argument = -1, .name = ""};
	shadow->tracks.recorded = version_new(record.size, &shadow->arena);
	shadow->tracks.own = version_new(record.size, &shadow->arena);
	HASH_ADD(hh, course->shadows, id, sizeof memory, shadow);
	return shadow;
}

struct tracks shadow_take(struct course *course, const struct shadow *shadow, struct region region,
			  struct arena *arena)
{
	struct version part = version_take(&course->pool, shadow->tracks.recorded, region, arena);

	return (struct tracks){
		part, tracks_differ(shadow->tracks)
			      ? version_take(&course->pool, shadow->tracks.own, region, arena)
			      : part};
}

void shadow_put(struct course *course, struct shadow *shadow, struct region region,
		struct tracks tracks)
{
	struct tracks whole = shadow->tracks;
	bool stay_together = !tracks_differ(whole) && !tracks_differ(tracks);

	version_put(&course->pool, whole.recorded, region, tracks.recorded);
	if (stay_together)
		memcpy(whole.own.chunks, whole.recorded.chunks,
		       content_chunk_count(whole.own.size) * sizeof *whole.own.chunks);
	else
		version_put(&course->pool, whole.own, region, tracks.own);
}

static void note_use(void *context, uint64_t command, uint64_t memory)
{
	struct course *course = context;
	uint64_t *last = MAP_GET(&course->last_uses, memory, uint64_t);

	*last = MAX(*last, command);
}

int shadows_find_last_uses(struct course *course, struct error *err)
{
	return reader_scan_accesses(course->pool.reader, note_use, course, err);
}

static void free_shadow(struct shadow *shadow)
{
	arena_free(&shadow->arena);
	free(shadow);
}

void shadows_retire(struct course *course, const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++) {
		const uint64_t *last = MAP_FIND(&course->last_uses, command->accesses[i].memory);
		struct shadow *shadow = find_shadow(course, command->accesses[i].memory);

		if (shadow && last && *last == command->id) {
			HASH_DEL(course->shadows, shadow);
			free_shadow(shadow);
		}
	}
}

void shadows_tidy(struct course *course)
{
	if (!pool_is_cluttered(&course->pool))
		return;
	for (const struct shadow *at = course->shadows; at; at = at->hh.next) {
		version_mark(&course->pool, at->tracks.recorded);
		version_mark(&course->pool, at->tracks.own);
	}
	pool_sweep(&course->pool);
}

void shadows_free(struct course *course)
{
	struct shadow *next = course->shadows;

	HASH_CLEAR(hh, course->shadows);
	map_free(&course->last_uses);
	for (struct shadow *shadow; (shadow = next);) {
		next = shadow->hh.next;
		free_shadow(shadow);
	}
}
