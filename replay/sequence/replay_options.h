/* What the user asked of a replay, as far as its report needs to know. A shard saves all of it. */
#pragma once

#include "lib/compare/compare_options.h"
#include "replay/runner/side.h"
#include "replay/sequence/split.h"

#define REPLAY_OPTIONS_FIELDS \
	FIELD(struct side, side, NO_KEY) \
	FIELD(struct compare_options, compare, NO_KEY) \
	/* --launches and --kernel as typed, or NULL. */ \
	FIELD(const char *, launches, NO_KEY) \
	FIELD(const char *, kernels, NO_KEY) \
	FIELD(bool, chain, NO_KEY) \
	/* 0 if --repeat was not given. */ \
	FIELD(uint64_t, repeat, NO_KEY) \
	FIELD(struct sharding, sharding, NO_KEY) \
	/* The words of the options behind `side` and `compare`, to suggest a similar command. */ \
	LIST_FIELD(const char *, words, word_count, NO_KEY, .never_null = true)

struct replay_options {
	REPLAY_OPTIONS_FIELDS
};
