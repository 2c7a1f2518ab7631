/*
 * Follows a run's memory from command to command, on two tracks: as it was recorded, and as the
 * replay's own results would have left it. Where the two differ, the memory has drifted.
 */
#pragma once

#include "lib/compare/launch_compare.h"
#include "lib/util/map.h"
#include "replay/sequence/chain/chunk_list.h"

enum reset_cause {
	/* A write, or a change made through a map. */
	RESET_HOST,
	/* Memory was found changed by something that is no command of the capture. */
	RESET_UNRECORDED,
	/* A launch failed or was skipped, and its recorded results were taken. */
	RESET_NOT_RUN,
	/* A light capture's results are missing, so what changed since then cannot be told. */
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

/* Recorded bytes replaced some that had drifted. */
struct drift_reset {
	DRIFT_RESET_FIELDS
};

struct memory_tracker {
	struct chunk_pool pool;
	struct tracked_memory *objects;
	/* By memory: the id of the last command that touches it. */
	struct map last_uses;
	bool host_saw_drift;
	/* Those since memory_tracker_take_resets() was last called. */
	struct drift_reset *resets;
	size_t reset_count;
	struct arena reset_arena;
};

/* NULL on failure. Later failures are kept by the pool. */
struct memory_tracker *memory_tracker_open(struct reader *reader, struct error *err);
void memory_tracker_close(struct memory_tracker *tracker);

/*
 * Every command comes here, in the order of their ids. A launch is followed up to its start, and
 * needs memory_tracker_end_launch(). What could be read for earlier launches may be gone
 * afterwards.
 */
void memory_tracker_follow(struct memory_tracker *tracker, const struct command *command);
/* Puts the replay's own inputs in place of the recorded ones. Returns whether any differ. */
bool memory_tracker_carry_drift(struct memory_tracker *tracker, struct command *launch);
/* NULL if all the launch's inputs can be read; else why not. */
const char *memory_tracker_why_no_inputs(struct memory_tracker *tracker,
					 const struct command *launch);
bool memory_tracker_can_read(struct memory_tracker *tracker, const struct content *content);
bool memory_tracker_has_outputs(struct memory_tracker *tracker, const struct command *launch);
/* Keeps those bytes of a run that are the recorded results. */
void memory_tracker_keep_outputs(struct memory_tracker *tracker, const struct command *launch,
				 const struct byte_source *outputs);

struct launch_end {
	/* The replay's own results; NULL to take the recorded ones. */
	const struct byte_source *outputs;
	const struct judgement *judgement;
	/* If the recorded results cannot be read: what to tell launches that need them. */
	const char *lost_reason;
};

/* Takes the launch as it was recorded. */
void memory_tracker_end_launch(struct memory_tracker *tracker, const struct command *launch,
			       const struct launch_end *end);
/* Returns how many there are. */
size_t memory_tracker_take_resets(struct memory_tracker *tracker, const struct drift_reset **resets,
				  struct arena *arena);
