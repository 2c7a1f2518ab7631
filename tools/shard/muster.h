/* Makes sure that some transcripts are all the shards of one replay, each of them once. */
#pragma once

#include "tools/shard/transcript.h"

/* Also puts them in order, and gives them the same target for the same device. */
int muster_shards(struct transcript **shards, size_t count, struct error *err);
