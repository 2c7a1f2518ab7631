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

struct launch_result {
	/* In a chain, its `before` contents are those that it was given. */
	struct command command;
	const struct kernel *kernel;
	const struct device *recorded;
	const struct target *target;
	const struct recipe *recipe;

	enum verdict verdict;
	/* If it failed or was skipped: why, in one line; and any build log or other output. */
	const char *reason, *log;
	struct judgement judgement;
	/* If it ran to its end: what it left in each access. Valid until the next launch. */
	const struct byte_source *outputs;
	uint64_t duration_ns;
	/* What the kernel printed, or NULL. */
	const char *printed;
	/* If it was repeated: whether two of the runs printed other lines. */
	bool has_varying_text;
	/* The geometry that it was given. */
	struct launch range;

	/* In a chain: whether its inputs were not the recorded ones; the resets since the last. */
	bool has_drift;
	const struct drift_reset *resets;
	size_t reset_count;
	/* Of no runs unless it was repeated. */
	struct spread spread;
	/* Of a light capture: why its inputs or results could not be regenerated, or NULL. */
	const char *lost;
};
