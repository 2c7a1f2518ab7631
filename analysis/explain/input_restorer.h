/* Lets the reader read a launch's memory, which in a light capture takes a replay up to there. */
#pragma once

#include "replay/runner/runner.h"
#include "replay/sequence/chain/launch_restorer.h"

struct input_restorer {
	struct reader *reader;
	const struct catalog *catalog;
	/* As --device gives it, or NULL. */
	const char *device;
	/* The replay, and the id of the launch at which it stands; 0 if there is no replay. */
	struct launch_restorer replay;
	uint64_t position;
	struct chunk_pool kept;
};

/* It must not move, and input_restorer_close() must follow. */
void input_restorer_open(struct input_restorer *restorer, struct reader *reader,
			 const struct catalog *catalog, const char *device);
void input_restorer_close(struct input_restorer *restorer);
/*
 * Makes the launch readable until the next call, unless the lab's time ends first. Going forward
 * continues the replay; going back starts it again.
 */
int input_restorer_seek(struct input_restorer *restorer, const struct command *launch,
			const struct runner *runner, struct error *err);
/* Keeps the launch that was just reached readable for good, as far as there is room. */
void input_restorer_keep(struct input_restorer *restorer, const struct command *launch);
/* Whether several launches can be in hand at once: any, or only those that were kept. */
bool input_restorer_allows_parallel(const struct input_restorer *restorer, bool are_kept);
