/* Which shard this process is: from --shard, or from the launcher that started it. */
#pragma once

#include "replay/sequence/split.h"

int sharding_parse(struct sharding *sharding, const char *text, struct error *err);
/* Looks at the environment, and remarks on it if it is that of a job but does not apply. */
struct sharding sharding_detect(void);
/* Makes a launcher's shard a whole replay, and says so. */
void sharding_ignore_launcher(struct sharding *sharding);
/* Replaces %r in *path, which may be NULL. */
int sharding_name_file(const struct sharding *sharding, const char *option, const char **path,
		       struct arena *arena, struct error *err);
