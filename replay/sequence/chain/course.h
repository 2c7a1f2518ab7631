/*
 * Follows a run's memory from command to command, on two tracks: as it was recorded, and as the
 * replay's own results would have left it. Where the two differ, the memory has drifted.
 */
#pragma once

#include "lib/compare/judge.h"
#include "lib/util/map.h"
#include "replay/sequence/chain/version.h"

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

/* Recorded bytes replaced some that had drifted. */
struct reset {
	enum reset_cause cause;
	uint64_t command, memory;
	/* The launch that was not run; else the first that comes after it. */
	uint64_t launch;
	/* The argument in which that memory last differed; -1 and "" if there was none. */
	int64_t argument;
	const char *name;
	/* Whether that memory is free of drift now. */
	bool is_whole;
	/* Whether the host has read drifted bytes, from which it might have made other ones. */
	bool follows_read;
};

struct course {
	struct pool pool;
	struct shadow *shadows;
	/* By memory: the id of the last command that touches it. */
	struct map last_uses;
	bool host_saw_drift;
	/* Those since course_take_resets() was last called. */
	struct reset *resets;
	size_t reset_count;
	struct arena reset_arena;
};

/* NULL on failure. Later failures are kept by the pool. */
struct course *course_open(struct reader *reader, struct error *err);
void course_close(struct course *course);

/*
 * Every command comes here, in the order of their ids. A launch is followed up to its start, and
 * needs course_leave(). What could be read for earlier launches may be gone afterwards.
 */
void course_follow(struct course *course, const struct command *command);
/* Puts the replay's own inputs in place of the recorded ones. Returns whether any differ. */
bool course_carry(struct course *course, struct command *launch);
/* NULL if all the launch's inputs can be read; else why not. */
const char *course_lacks_inputs(struct course *course, const struct command *launch);
bool course_can_read(struct course *course, const struct content *content);
bool course_has_outputs(struct course *course, const struct command *launch);
/* Keeps those bytes of a run that are the recorded results. */
void course_learn(struct course *course, const struct command *launch,
		  const struct byte_source *outputs);

struct departure {
	/* The replay's own results; NULL to take the recorded ones. */
	const struct byte_source *outputs;
	const struct judgement *judgement;
	/* If the recorded results cannot be read: what to tell launches that need them. */
	const char *loss;
};

/* Takes the launch as it was recorded. */
void course_leave(struct course *course, const struct command *launch,
		  const struct departure *departure);
/* Returns how many there are. */
size_t course_take_resets(struct course *course, const struct reset **resets, struct arena *arena);
