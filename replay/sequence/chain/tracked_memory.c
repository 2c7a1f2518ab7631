#include "replay/sequence/chain/tracked_memory.h"

static struct tracked_memory *find_tracked(const struct memory_tracker *tracker, uint64_t memory)
{
	struct tracked_memory *tracked;

	HASH_FIND(hh, tracker->objects, &memory, sizeof memory, tracked);
	return tracked;
}

struct tracked_memory *tracked_memory_get(struct memory_tracker *tracker, uint64_t memory)
{
	struct tracked_memory *tracked = find_tracked(tracker, memory);
	struct chunk_pool *pool = &tracker->pool;
	struct memory record;

	if (tracked || pool->has_failed)
		return tracked;
	if (!chunk_pool_succeeded(pool, reader_memory(pool->reader, memory, &record, &pool->error)))
		return NULL;
	tracked = must(malloc(sizeof *tracked));
	*tracked = (struct tracked_memory){memory, .argument = -1, .name = ""};
	tracked->tracks.recorded = chunk_list_new(record.size, &tracked->arena);
	tracked->tracks.replayed = chunk_list_new(record.size, &tracked->arena);
	HASH_ADD(hh, tracker->objects, id, sizeof memory, tracked);
	return tracked;
}

struct tracks tracked_memory_read(struct memory_tracker *tracker,
				  const struct tracked_memory *tracked, struct region region,
				  struct arena *arena)
{
	struct tracks whole = tracked->tracks, part;

	part.recorded = chunk_list_read_region(&tracker->pool, whole.recorded, region, arena);
	if (tracks_differ(whole))
		part.replayed =
			chunk_list_read_region(&tracker->pool, whole.replayed, region, arena);
	else
		part.replayed = part.recorded;
	return part;
}

void tracked_memory_write(struct memory_tracker *tracker, struct tracked_memory *tracked,
			  struct region region, struct tracks tracks)
{
	struct tracks whole = tracked->tracks;
	bool stay_together = !tracks_differ(whole) && !tracks_differ(tracks);

	chunk_list_write_region(&tracker->pool, whole.recorded, region, tracks.recorded);
	if (stay_together)
		memcpy(whole.replayed.chunks, whole.recorded.chunks,
		       content_chunk_count(whole.replayed.size) * sizeof *whole.replayed.chunks);
	else
		chunk_list_write_region(&tracker->pool, whole.replayed, region, tracks.replayed);
}

static void remember_last_use(void *context, uint64_t command, uint64_t memory)
{
	struct memory_tracker *tracker = context;
	uint64_t *last = MAP_GET(&tracker->last_uses, memory, uint64_t);

	*last = MAX(*last, command);
}

int tracked_memory_find_last_uses(struct memory_tracker *tracker, struct error *err)
{
	return reader_scan_accesses(tracker->pool.reader, remember_last_use, tracker, err);
}

static void free_tracked(struct tracked_memory *tracked)
{
	arena_free(&tracked->arena);
	free(tracked);
}

void tracked_memory_retire(struct memory_tracker *tracker, const struct command *command)
{
	for (size_t i = 0; i < command->access_count; i++) {
		const uint64_t *last = MAP_FIND(&tracker->last_uses, command->accesses[i].memory);
		struct tracked_memory *tracked = find_tracked(tracker, command->accesses[i].memory);

		if (tracked && last && *last == command->id) {
			HASH_DEL(tracker->objects, tracked);
			free_tracked(tracked);
		}
	}
}

void tracked_memory_collect_garbage(struct memory_tracker *tracker)
{
	if (!chunk_pool_needs_sweep(&tracker->pool))
		return;
	for (const struct tracked_memory *at = tracker->objects; at; at = at->hh.next) {
		chunk_list_mark(&tracker->pool, at->tracks.recorded);
		chunk_list_mark(&tracker->pool, at->tracks.replayed);
	}
	chunk_pool_sweep(&tracker->pool);
}

void tracked_memory_free_all(struct memory_tracker *tracker)
{
	struct tracked_memory *next = tracker->objects;

	HASH_CLEAR(hh, tracker->objects);
	map_free(&tracker->last_uses);
	while (next) {
		struct tracked_memory *tracked = next;

		next = tracked->hh.next;
		free_tracked(tracked);
	}
}
