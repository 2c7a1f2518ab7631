/* Makes sure that some transcripts are all the shards of one replay, each of them once. */
#pragma once

#include "replay/sequence/shard/shard_file.h"

/* Also puts them in order, and gives them the same target for the same device. */
int shard_check(struct shard_file **shards, size_t count, struct error *err);
