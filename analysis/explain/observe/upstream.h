/* Where a launch's inputs come from: the commands whose results flow into it, directly or not. */
#pragma once

#include "analysis/explain/observe/explainer.h"

struct upstream {
	/* The number of the launch that is fed. */
	uint64_t launch;
	/* That launch differs from a file of --expect more than slightly. The caller sets this. */
	bool is_far_from_file;
	/* Sets of ids: the commands, with that launch's own; and the memory that they read. */
	struct map commands, memories;
	/* The launches among those commands that the user has not selected. */
	struct selection unselected;
	uint64_t unselected_count;
	/* The search ended early, and so has only the nearest commands. */
	bool is_partial;
};

/* Searches backwards from the launch until the deadline. upstream_free() must follow. */
void upstream_find(struct upstream *upstream, struct explainer *explainer, uint64_t launch);
void upstream_free(struct upstream *upstream);
/* Whether a launch that the driver refused could have written memory that is read upstream. */
bool upstream_is_writable_by(const struct upstream *upstream, struct explainer *explainer,
			     const struct command *refused);

/* Whether the command has changed the bytes of one of its accesses. */
bool command_changes(const struct command *command, const struct access *access);
