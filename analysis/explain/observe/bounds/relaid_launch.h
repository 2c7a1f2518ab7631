/* A launch in which some arguments are converted from a host's layout to the kernel's. */
#pragma once

#include "analysis/explain/observe/bounds/host_layout.h"
#include "analysis/explain/observe/launch_analysis.h"

struct relaid_argument {
	size_t index;
	struct layout_guess guess;
	/* The host's bytes, and the number of elements that the guess finds in them. */
	struct bytes data;
	uint64_t count;
};

bool argument_is_value(const struct launch_analysis *analysis, size_t index);
/* None for an image, a buffer that shares its bytes, or an argument of uncertain type. */
struct layout_guesses argument_layout_guesses(const struct launch_analysis *analysis, size_t index);
struct relaid_argument relaid_argument_as(const struct launch_analysis *analysis, size_t index,
					  const struct layout_guess *guess);
/* Room for all converted elements. A buffer does not shrink. */
uint64_t relaid_whole_size(const struct launch_analysis *analysis,
			   const struct relaid_argument *relaid);

struct relaid_launch {
	const struct launch_analysis *analysis;
	/* The variation has these two, and guard zones. */
	struct bytes *inputs;
	struct argument *arguments;
	struct variation variation;
	struct arena *arena;
};

struct relaid_launch relaid_launch_new(const struct launch_analysis *analysis, struct arena *arena);
/*
 * Gives the argument `size` bytes, with as many converted elements as fit. Bytes after the last
 * element stay as recorded, so that a kernel which still reads them gains nothing.
 */
void relaid_launch_set(struct relaid_launch *launch, const struct relaid_argument *relaid,
		       uint64_t size);
/* Converts the other buffers in which the host may have made the same mistake. False if none. */
bool relaid_launch_follow(struct relaid_launch *launch, const struct relaid_argument *model);
