/* Turns a recorded launch into a worker's job, and puts its inputs on the stage. */
#pragma once

#include "replay/runner/plan/input_cache.h"
#include "replay/runner/side.h"

struct plan {
	const struct command *command;
	/* It has a block for each access. The program is left to the caller. */
	struct launch_job job;
	/* Why the launch cannot run on the target, or NULL. */
	const char *reason;
	struct input_cache *input_cache;
};

struct planner {
	struct reader *reader;
	const struct side *side;
	const struct device *recorded, *target;
	struct staging_buffer *staging;
	/* If NULL, the blocks lie at the start of the stage and are loaded whole. */
	struct input_cache *input_cache;
};

/* The launch must have its inputs. Unless there is an obstacle, it is then ready to run. */
int plan_launch(struct plan *plan, const struct planner *planner, const struct command *command,
		struct arena *arena, struct error *err);
/* Only makes the job, with its blocks at the start of the stage and without regard to pointers. */
int plan_outline(struct plan *plan, const struct planner *planner, const struct command *command,
		 struct arena *arena, struct error *err);
/* Puts the inputs on the stage again, for another run. */
int plan_load(const struct plan *plan, struct reader *reader, struct staging_buffer *staging,
	      struct error *err);
