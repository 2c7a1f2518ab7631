/*
 * Which launches of which captures a replay takes. All selected launches stand in one row, capture
 * after capture, and each shard takes a stretch of it. Every shard works that out for itself.
 */
#pragma once

#include "replay/sequence/replayer.h"

#define MAX_SHARDS 1000000

struct shard {
	uint64_t index, count;
};

struct portion {
	const char *path;
	/* The MPI rank, or -1. */
	int64_t rank;
	/* One of several captures, complete and without a selected launch. Nobody takes it. */
	bool selects_nothing;
	/* Its selected launches; how many of them earlier shards take; how many this one does. */
	uint64_t selected, before, taken;
	/* Also true, in one shard, of a capture that will only give an error. */
	bool is_taken;
	/* The launches that are taken, as for --launches. NULL if they are all. */
	const char *launches;
	/* Why it was not cut where it should have been, or NULL. */
	const char *uncut_reason;
};

struct split {
	/* In the order of their ranks if all have one, else as given. */
	struct portion *portions;
	size_t count;
	bool has_ranks;
	uint64_t selected, taken;
	/* Tells these captures from others, wherever they have been copied to. */
	struct digest identity;
};

struct split_settings {
	const struct selection *selection;
	struct shard shard;
	bool chain;
};

/* What is wrong with a capture is left for its replay to find. */
struct split split_captures(char *const *paths, size_t count, struct split_settings settings,
			    struct arena *arena);
/*
 * Counts the rules as used that name an argument of a selected launch in any shard. False if some
 * arguments are not known.
 */
bool split_mark_rules(const struct split *split, const struct selection *selection,
		      const struct compare_options *compare_options);
/* Before a replay: fails for a rule that is sure to match nothing. */
int split_check_rules(const struct split *split, const struct selection *selection,
		      const struct compare_options *compare_options, struct error *err);
