#include "replay/sequence/shard/shard_merger.h"

#include <assert.h>

#include "replay/sequence/shard/shard_check.h"

struct capture_progress {
	uint64_t launches;
	struct replay_info info;
	bool has_ended;
};

static void merge_headings(struct shard_merger *merger)
{
	struct shard_heading *first = &merger->shards[0]->heading;

	merger->options = first->options;
	merger->options.sharding.shard = (struct shard){0, 1};
	for (size_t i = 1; i < merger->count; i++) {
		const struct shard_heading *other = &merger->shards[i]->heading;

		for (size_t j = 0; j < MIN(first->rule_count, other->rule_count); j++)
			first->rules[j].used |= other->rules[j].used;
	}

	merger->split = first->split;
	merger->split.taken = merger->split.selected;
	for (size_t i = 0; i < merger->split.count; i++) {
		struct portion *portion = &merger->split.portions[i];

		portion->taken = portion->selected;
		portion->is_taken = !portion->selects_nothing;
	}
}

int shard_merger_open(struct shard_merger *merger, char *const *paths, size_t count,
		      struct error *err)
{
	assert(count > 0);
	*merger = (struct shard_merger){.error = {"the results of a shard are incomplete"}};
	merger->shards = must(arena_alloc(&merger->arena, count, sizeof(struct shard_file *)));
	for (size_t i = 0; i < count; i++) {
		struct shard_file *file = must(arena_alloc(&merger->arena, 1, sizeof *file));

		merger->shards[merger->count++] = file;
		if (shard_file_read(file, paths[i], err) < 0)
			return -1;
	}
	if (shard_check(merger->shards, count, err) < 0)
		return -1;
	merge_headings(merger);
	merger->progress =
		must(arena_alloc(&merger->arena, merger->split.count, sizeof *merger->progress));
	return 0;
}

/*
 * Returns whether a shard's event is also one of the whole replay. A capture ends in the last shard
 * that has a part of it, or at its first error, as it does in one process.
 */
static bool merge_event(struct shard_merger *merger, struct replay_event *event)
{
	struct capture_progress *progress = &merger->progress[event->portion];

	if (progress->has_ended)
		return false;
	if (event->kind == EVENT_LAUNCH) {
		progress->launches++;
		return true;
	}
	if (event->kind == EVENT_END) {
		replay_info_merge(&progress->info, &event->info, &merger->arena);
		if (!progress->launches ||
		    progress->launches < merger->split.portions[event->portion].selected)
			return false;
		event->info = progress->info;
	}
	progress->has_ended = true;
	return true;
}

bool shard_merger_next(struct shard_merger *merger, struct replay_event *event)
{
	while (merger->current < merger->count) {
		int found = shard_file_next(merger->shards[merger->current], event, &merger->error);

		if (found > 0 && merge_event(merger, event))
			return true;
		arena_free(&event->arena);
		if (found == 0)
			merger->current++;
		else if (found < 0)
			merger->current = merger->count;
	}
	while (merger->captures_checked < merger->split.count) {
		size_t portion = merger->captures_checked++;

		*event = (struct replay_event){EVENT_ERROR, portion, .error = merger->error.text};
		if (merger->split.portions[portion].is_taken && merge_event(merger, event))
			return true;
	}
	return false;
}

void shard_merger_close(struct shard_merger *merger)
{
	for (size_t i = 0; i < merger->count; i++)
		shard_file_free(merger->shards[i]);
	arena_free(&merger->arena);
}
