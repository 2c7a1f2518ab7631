/*
 * Decides which launches of which captures a replay takes. A whole replay is shard 0 of 1.
 *
 * The selected launches of all captures form one sequence, capture after capture, and shard K of N
 * takes the Kth of N equal ranges of it. Every shard works that out for itself. A capture whose
 * launches depend on earlier ones is not cut, but goes whole to the shard that has its first
 * launch.
 */
#pragma once

#include "replay/sequence/replayer.h"

#define MAX_SHARDS 1000000

#define SHARD_FIELDS \
	/* Counts from 0. */ \
	FIELD(uint64_t, index, "index") \
	FIELD(uint64_t, count, "count", .limit = MAX_SHARDS + 1)

struct shard {
	SHARD_FIELDS
};

#define SHARDING_FIELDS \
	/* 0/1 for a whole replay. */ \
	FIELD(struct shard, shard, NO_KEY) \
	/* "Open MPI", "Slurm" and so on, if the shard came from a launcher; else NULL. */ \
	FIELD(const char *, launcher, "from") \
	/* Equal for all ranks that one call of the launcher started; 0 if unknown. */ \
	FIELD(uint64_t, job, NO_KEY)

/* Which shard a process is, and who said so. */
struct sharding {
	SHARDING_FIELDS
};

#define PORTION_FIELDS \
	FIELD(const char *, path, NO_KEY, .never_null = true) \
	/* The MPI rank, or -1. */ \
	FIELD(int64_t, rank, NO_KEY) \
	/* It is one of several captures, is complete, and has no selected launch. */ \
	FIELD(bool, selects_nothing, NO_KEY) \
	/* The selected launches, those that earlier shards take, and those of this shard. */ \
	FIELD(uint64_t, selected, NO_KEY) \
	FIELD(uint64_t, before, NO_KEY) \
	FIELD(uint64_t, taken, NO_KEY) \
	/* Whether this shard replays the capture. One shard takes even an unreadable capture. */ \
	FIELD(bool, is_taken, NO_KEY) \
	/* The launches that are taken, in the form of --launches. NULL if all are. */ \
	FIELD(const char *, launches, NO_KEY) \
	/* Why the capture was not cut where a shard's launches end, or NULL. */ \
	FIELD(const char *, uncut_reason, NO_KEY)

/* The part of one capture that a shard takes. */
struct portion {
	PORTION_FIELDS
};

#define SPLIT_FIELDS \
	/* One for each capture: in the order of their ranks if all have one, else as given. */ \
	LIST_FIELD(struct portion, portions, count, NO_KEY) \
	FIELD(bool, has_ranks, NO_KEY) \
	/* The sums over the portions. */ \
	FIELD(uint64_t, selected, NO_KEY) \
	FIELD(uint64_t, taken, NO_KEY) \
	/* Tells these captures from others, wherever they have been copied to. */ \
	FIELD(struct digest, identity, NO_KEY)

struct split {
	SPLIT_FIELDS
};

struct split_settings {
	const struct selection *selection;
	struct shard shard;
	bool chain;
};

/* Never fails: a capture that cannot be read is left for its replay to report. */
struct split split_captures(char *const *paths, size_t count, struct split_settings settings,
			    struct arena *arena);
