/* Lets the reader read a launch's memory, which in a light capture takes a replay up to there. */
#pragma once

#include "replay/runner/lab/lab.h"
#include "replay/sequence/chain/restore.h"

struct supply {
	struct reader *reader;
	const struct catalog *catalog;
	/* As --device gives it, or NULL. */
	const char *device;
	/* The replay, and the id of the launch at which it stands; 0 if there is no replay. */
	struct restoration restoration;
	uint64_t position;
	struct pool kept;
};

/* It must not move, and supply_close() must follow. */
void supply_open(struct supply *supply, struct reader *reader, const struct catalog *catalog,
		 const char *device);
void supply_close(struct supply *supply);
/*
 * Makes the launch readable until the next call, unless the lab's time ends first. Going forward
 * continues the replay; going back starts it again.
 */
int supply_reach(struct supply *supply, const struct command *launch, const struct lab *lab,
		 struct error *err);
/* Keeps the launch that was just reached readable for good, as far as there is room. */
void supply_keep(struct supply *supply, const struct command *launch);
/* Whether several launches can be in hand at once: any, or only those that were kept. */
bool supply_allows_several(const struct supply *supply, bool are_kept);
