/* Which shard this process is: from --shard, or from the launcher that started it. */
#pragma once

#include "replay/sequence/split.h"

int sharding_parse(struct sharding *sharding, const char *text, struct error *err);
/*
 * Takes the shard from a launcher's variables. In the shell of a Slurm job, tells the user why they
 * do not apply.
 */
struct sharding sharding_detect(void);
/* If the shard came from a launcher, makes it the whole replay and tells the user. */
void sharding_ignore_launcher(struct sharding *sharding);
/* Replaces each %r in *path, which may be NULL, with the shard's number. */
int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err);
