/* Which shard this process is: from --shard, or from the launcher that started it. */
#pragma once

#include "replay/setting/split.h"

struct sharding {
	/* 0/1 for a whole replay. */
	struct shard shard;
	/* "Open MPI" or "Slurm" if that is where it came from, else NULL. */
	const char *launcher;
};

int sharding_parse(struct sharding *sharding, const char *text, struct error *err);
/*
 * Looks at the environment, and remarks on it if it is that of a job but does not apply. `capture`
 * is one that this rank may have been given for itself, or NULL.
 */
struct sharding sharding_detect(const char *capture);
/* Replaces %r in *path, which may be NULL. Fails if a launcher's shards would share the file. */
int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err);
