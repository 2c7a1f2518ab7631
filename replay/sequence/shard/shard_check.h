/* Checks that some files are all the shards of one replay, and each of them only once. */
#pragma once

#include "replay/sequence/shard/shard_file.h"

/*
 * Also sorts the files by shard, and makes their results point to one target for each model of
 * device. There must be at least one file.
 */
int shard_check(struct shard_file **shards, size_t count, struct error *err);
