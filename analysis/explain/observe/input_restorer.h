/* Makes a launch's memory readable. In a light capture, that needs a replay up to the launch. */
#pragma once

#include "replay/runner/runner.h"
#include "replay/sequence/chain/launch_restorer.h"

struct input_restorer {
	struct reader *reader;
	const struct catalog *catalog;
	/* As --device gives it, or NULL. */
	const char *device;
	/* The replay, and the command id of the launch it has reached; 0 if it has not begun. */
	struct launch_restorer replay;
	uint64_t position;
	struct chunk_pool kept;
};

/* The restorer must not move, and input_restorer_close() must follow. */
void input_restorer_open(struct input_restorer *restorer, struct reader *reader,
			 const struct catalog *catalog, const char *device);
void input_restorer_close(struct input_restorer *restorer);
/*
 * Makes the launch readable until the next call, unless the runner's deadline comes first. Seeking
 * forward continues the replay; seeking back restarts it.
 */
int input_restorer_seek(struct input_restorer *restorer, const struct command *launch,
			const struct runner *runner, struct error *err);
/* Keeps the launch that was just sought readable permanently, as far as there is room. */
void input_restorer_keep(struct input_restorer *restorer, const struct command *launch);
/*
 * Whether several launches can be readable at once. `are_kept` says that all of them have been
 * kept.
 */
bool input_restorer_allows_parallel(const struct input_restorer *restorer, bool are_kept);
