/* Which shard this process is: from --shard, or from the launcher that started it. */
#pragma once

#include "replay/sequence/split.h"

struct sharding {
	/* 0/1 for a whole replay. */
	struct shard shard;
	/* Such as "Open MPI" or "Slurm" if that is where it came from, else NULL. */
	const char *launcher;
	/* Equal for all ranks that one call of the launcher started; 0 if unknown. */
	uint64_t job;
};

int sharding_parse(struct sharding *sharding, const char *text, struct error *err);
/* Looks at the environment, and remarks on it if it is that of a job but does not apply. */
struct sharding sharding_detect(void);
/* Makes a launcher's shard a whole replay, and says so. */
void sharding_ignore_launcher(struct sharding *sharding);
/* Replaces %r in *path, which may be NULL. */
int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err);
