/*
 * The result of one launch, from a replay or from a diff. A diff fills in only the command's id and
 * launch number, the kernel, the verdict, the reason and the judgement.
 */
#pragma once

#include "lib/compare/launch_compare.h"
#include "lib/compare/spread.h"

/* Defined under replay/. This module only passes on pointers to them. */
struct drift_reset;
struct recipe;
struct target;

/* Of the local fields, a shard keeps the launch's number, the kernel's name and the devices. */
#define LAUNCH_RESULT_FIELDS \
	/* In a chain, the `before` contents are those that the launch was given. */ \
	LOCAL_FIELD(struct command, command) \
	LOCAL_FIELD(const struct kernel *, kernel) \
	LOCAL_FIELD(const struct device *, recorded) \
	LOCAL_FIELD(const struct target *, target) \
	LOCAL_FIELD(const struct recipe *, recipe) \
	/* What a finished launch left in each access. Valid until the next launch is run. */ \
	LOCAL_FIELD(const struct byte_source *, outputs) \
	/* The geometry that the launch was given. */ \
	LOCAL_FIELD(struct launch, range) \
	FIELD(enum verdict, verdict, "verdict", .names = verdict_names, .limit = VERDICTS) \
	/* If the launch failed or was skipped: why, in one line; and any build log or output. */ \
	FIELD(const char *, reason, "reason", .omit_if_empty = true) \
	FIELD(const char *, log, NO_KEY) \
	FIELD(struct judgement, judgement, NO_KEY) \
	FIELD(uint64_t, duration_ns, NO_KEY) \
	/* What the kernel printed, or NULL. */ \
	FIELD(const char *, printed, "printed", .omit_if_empty = true) \
	/* With --repeat: whether two executions printed different lines. */ \
	FIELD(bool, has_varying_text, NO_KEY) \
	/* Measured only with --repeat; otherwise `spread.runs` is 0. */ \
	FIELD(struct spread, spread, NO_KEY) \
	/* Of a light capture: why the inputs or results could not be regenerated, or NULL. */ \
	FIELD(const char *, lost, "not_regenerated", .omit_if_empty = true) \
	/* In a chain: whether the inputs differed from the recorded ones. */ \
	FIELD(bool, has_drift, NO_KEY) \
	/* In a chain: the resets since the previous result. */ \
	LIST_FIELD(const struct drift_reset, resets, reset_count, "resets", .omit_if_empty = true)

struct launch_result {
	LAUNCH_RESULT_FIELDS
};
