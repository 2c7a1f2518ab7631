/*
 * Makes one replay out of the files of its shards.
 *
 * A replay can be spread over processes that never talk to each other. Each works out which
 * launches are its own (split.h), replays them, and saves its events (shard_file.h, encoded by
 * codec.h). The merger makes sure that the files belong together (shard_check.h), and then gives
 * the options, the split and the events that one process would have had for the whole replay. So
 * the same code makes the report in both cases.
 */
#pragma once

#include "replay/sequence/shard/shard_file.h"

struct shard_merger {
	/* Those of the whole replay. */
	struct replay_options options;
	struct split split;

	struct shard_file **shards;
	/* The number of files, and the file that is being read. */
	size_t count, current;
	/* One for each capture. */
	struct capture_progress *progress;
	/* The captures before this one have been checked for an end, after the last file. */
	size_t captures_checked;
	/* What is reported for a capture that the files leave without an end. */
	struct error error;
	struct arena arena;
};

/* Takes at least one path. Call shard_merger_close() even after a failure. */
int shard_merger_open(struct shard_merger *merger, char *const *paths, size_t count,
		      struct error *err);
/*
 * False after the last event. Otherwise the caller frees the event's arena. Damage in a file
 * becomes an EVENT_ERROR of every capture that has not ended yet.
 */
bool shard_merger_next(struct shard_merger *merger, struct replay_event *event);
void shard_merger_close(struct shard_merger *merger);
