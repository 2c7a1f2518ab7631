/*
 * Turns a recorded launch into a worker's job for one target, and loads its inputs into the staging
 * buffer.
 *
 * Each access of the launch becomes a block. SVM gets new addresses in the worker, so the plan also
 * searches the launch's memory for pointers, which the worker then relocates. input_cache.h keeps
 * blocks in the staging buffer between launches, and foreign_pointers.h finds the pointers that
 * cannot be relocated.
 */
#pragma once

#include "replay/runner/plan/input_cache.h"
#include "replay/runner/side.h"

struct plan {
	const struct command *command;
	/* Has one block for each access. The caller sets `program`. */
	struct launch_job job;
	/* Why the launch cannot run on the target, or NULL. */
	const char *reason;
	struct input_cache *input_cache;
	/* Whether the inputs are in the staging buffer. Whoever runs the job clears this. */
	bool is_loaded;
};

struct planner {
	struct reader *reader;
	const struct side *side;
	const struct device *recorded, *target;
	struct staging_buffer *staging;
	/*
	 * If NULL, the blocks are laid out from the start of the staging buffer and loaded whole.
	 */
	struct input_cache *input_cache;
};

/*
 * Plans the launch and loads its inputs, which the capture must have. The job is then ready to run,
 * unless plan->reason is set. Fails only if the capture is damaged.
 */
int plan_launch(struct plan *plan, const struct planner *planner, const struct command *command,
		struct arena *arena, struct error *err);
/*
 * Only makes the job, with its blocks laid out from the start of a staging buffer. It loads
 * nothing, and does not look for pointers.
 */
int plan_outline(struct plan *plan, const struct planner *planner, const struct command *command,
		 struct arena *arena, struct error *err);
/* Loads the inputs again for another execution, unless they are still loaded. */
int plan_load(struct plan *plan, struct reader *reader, struct staging_buffer *staging,
	      struct error *err);
