/*
 * What the capture knows of each memory object's bytes. A light capture leaves out the chunks that
 * a replay will have made by then, and a launch that finds only such chunks can run ahead.
 *
 * A launch's inputs are never taken from the launch before it without a look: a write can reach the
 * driver without passing the shim.
 */
#pragma once

#include "shim/commands/command.h"

struct digest_cache {
	/* The command that last entered chunks. */
	uint64_t command;
	/* For each chunk, a digest whose bytes are in the capture or follow from it; or none. */
	struct digest chunks[];
};

/* Sets `follows_launch` and `previous_launch` of each target. The tracking lock is held for these
 * two. */
void digest_cache_check_inputs(struct command_object *cmd);
/* Takes note of an operation that has its id and its manner. */
void digest_cache_admit(struct command_object *cmd);

/* Something unseen may have changed any memory, just now. */
void digest_cache_distrust(void);
/* A replay will not get from the launches so far to the next: one is missing from the capture. */
void digest_cache_invalidate(void);

/* For the operation alone until it is put back. May be NULL, as for a part of an object. */
struct digest_cache *digest_cache_take(const struct command_object *cmd,
				       const struct tracked_access *access);
/* Accepts NULL. */
void digest_cache_put(const struct command_object *cmd, const struct tracked_access *access,
		      struct digest_cache *digest_cache);
/* For a copy that is complete. */
void digest_cache_copy(const struct command_object *cmd);
