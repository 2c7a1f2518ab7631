/*
 * Remembers, for each memory object, the digests of the chunks that its last launch left. A light
 * capture leaves those chunks out of the next launch's inputs, since a replay will have computed
 * them by then. And a launch whose inputs all come from earlier launches can run ahead.
 *
 * A launch's inputs are always read or hashed again, and never assumed from the cache: a write can
 * reach the driver without passing the shim.
 */
#pragma once

#include "shim/commands/command.h"

struct digest_cache {
	/* The id of the command that last updated the cache. */
	uint64_t command;
	/*
	 * For each chunk, a digest whose bytes are in the capture or can be replayed from it; or
	 * none.
	 */
	struct digest chunks[];
};

/*
 * Sets `follows_launch` and `previous_launch` in each access of a launch. Needs the tracking lock.
 */
void digest_cache_check_inputs(struct command_object *cmd);
/*
 * Records which memory a command writes, once it has its id and issue mode. Needs the tracking
 * lock.
 */
void digest_cache_admit(struct command_object *cmd);

/*
 * Call when something unseen may have changed any memory. No input then follows an earlier launch.
 */
void digest_cache_distrust(void);
/*
 * Call when a replay could not reproduce the results so far, as after a skipped launch. The cached
 * digests are then no longer used.
 */
void digest_cache_invalidate(void);

/*
 * Takes the object's cache for the command's sole use, until digest_cache_put(). May return NULL,
 * as for an access to a part of an object.
 */
struct digest_cache *digest_cache_take(const struct command_object *cmd,
				       const struct tracked_access *access);
/* Accepts NULL. */
void digest_cache_put(const struct command_object *cmd, const struct tracked_access *access,
		      struct digest_cache *digest_cache);
/* For a finished copy command: gives the destination the cached digests of the source. */
void digest_cache_copy(const struct command_object *cmd);
