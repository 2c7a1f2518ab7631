/*
 * Follows the memory of a recorded run from command to command. Two kinds of replay need that:
 *
 * - With --chain, each launch gets the results of the replay's earlier launches.
 * - A light capture has only digests of what kernels wrote, so later inputs must be put together
 *   from regenerated results and the recorded transfers.
 *
 * The tracker keeps every memory object on two tracks: as it was recorded, and as the replay's own
 * results would have left it. Where the tracks differ, the memory has *drifted*. Copies and fills
 * are applied to both tracks. The host's code is not replayed, so what the host wrote is known only
 * as recorded bytes. Those replace any drift in their place, which is called a *reset*.
 *
 * The tracker touches no device. It relies on the store's chunks: a track is a list of chunk
 * digests, and the bytes of chunks that the file lacks are kept in memory.
 *
 *   tracked_memory   the two tracks of each memory object
 *   chunk_list       one track, and copies between tracks
 *   chunk_pool       the chunks that the file lacks
 *   regenerator      executes launches to get the results that a light capture lacks
 *   launch_restorer  gives explain and export the launches of any capture, with their bytes
 */
#pragma once

#include "lib/compare/launch_compare.h"
#include "lib/util/map.h"
#include "replay/sequence/chain/chunk_list.h"

enum reset_cause {
	/* A write, or a change made through a map. */
	RESET_HOST,
	/* A launch found memory changed by something that is no command of the capture. */
	RESET_UNRECORDED,
	/* A launch failed or was skipped, and its recorded results were taken. */
	RESET_NOT_RUN,
	/* A light capture's results are missing, so it is unknown which bytes changed since. */
	RESET_LOST,
	RESET_CAUSES,
};

extern const char *const reset_cause_names[RESET_CAUSES];

#define DRIFT_RESET_FIELDS \
	/* For RESET_NOT_RUN, the launch that was not run; else the launch after the reset. */ \
	FIELD(uint64_t, launch, "launch") \
	FIELD(enum reset_cause, cause, "cause", .names = reset_cause_names, .limit = RESET_CAUSES) \
	FIELD(uint64_t, command, "command") \
	FIELD(uint64_t, memory, "memory") \
	/* The argument in which that memory last differed; -1 and "" if there was none. */ \
	FIELD(int64_t, argument, "arg", .is_index = true) \
	FIELD(const char *, name, "name", .never_null = true) \
	/* Whether no drift is left in that memory. */ \
	FIELD(bool, clears_all_drift, "whole") \
	/* Whether the host had read drifted bytes, so a real run might have written others. */ \
	FIELD(bool, follows_read, "after_read")

/* Recorded bytes replaced bytes that had drifted. */
struct drift_reset {
	DRIFT_RESET_FIELDS
};

struct memory_tracker {
	struct chunk_pool pool;
	struct tracked_memory *objects;
	/* Of uint64_t, by memory id: the id of the last command that touches that memory. */
	struct map last_uses;
	/* Whether the host has read or mapped memory that had drifted. */
	bool host_saw_drift;
	/* The resets since memory_tracker_take_resets() was last called. */
	struct drift_reset *resets;
	size_t reset_count;
	struct arena reset_arena;
};

/* NULL on failure. Later failures are kept by the pool; see chunk_pool_check(). */
struct memory_tracker *memory_tracker_open(struct reader *reader, struct error *err);
void memory_tracker_close(struct memory_tracker *tracker);

/*
 * Call this for every command, in the order of their ids. A launch is followed only up to its
 * start, and memory_tracker_end_launch() must come before the next command. The call may free the
 * bytes of earlier launches.
 */
void memory_tracker_follow(struct memory_tracker *tracker, const struct command *command);
/* Replaces the launch's recorded inputs with the replay's own. Returns whether any differ. */
bool memory_tracker_carry_drift(struct memory_tracker *tracker, struct command *launch);
/* Why the launch's inputs cannot all be read; NULL if they can. */
const char *memory_tracker_why_no_inputs(struct memory_tracker *tracker,
					 const struct command *launch);
/* True also for a content that was not recorded. */
bool memory_tracker_can_read(struct memory_tracker *tracker, const struct content *content);
/* Whether all the launch's recorded results can be read. */
bool memory_tracker_has_outputs(struct memory_tracker *tracker, const struct command *launch);
/*
 * Adds an execution's outputs to the pool. Every chunk among them that has a recorded digest can
 * then be read as part of the recorded results.
 */
void memory_tracker_keep_outputs(struct memory_tracker *tracker, const struct command *launch,
				 const struct byte_source *outputs);

struct launch_end {
	/* The replay's own results; NULL to take the recorded ones. */
	const struct byte_source *outputs;
	/* Gives the names of the arguments that differ, for later resets. */
	const struct judgement *judgement;
	/* If the recorded results cannot be read: the reason for launches that need them. */
	const char *lost_reason;
};

/* Applies the results of a launch. `launch` must be as it was recorded, without drift. */
void memory_tracker_end_launch(struct memory_tracker *tracker, const struct command *launch,
			       const struct launch_end *end);
/* Moves the resets so far into `arena`, and returns their number. */
size_t memory_tracker_take_resets(struct memory_tracker *tracker, const struct drift_reset **resets,
				  struct arena *arena);
