/*
 * How a launch's results vary between executions on one device with the same inputs, and whether
 * the recorded result lies within that spread.
 */
#pragma once

#include "lib/compare/severity.h"
#include "lib/util/map.h"

/* Where the recorded result lies, relative to the executions. */
enum spread_position {
	/* Not measured, or the inputs were not the recorded ones. */
	SPREAD_UNKNOWN,
	/* No execution differs from the recording. */
	SPREAD_SAME,
	SPREAD_WITHIN,
	/* Some argument differs from the recording in every execution, by more than it varies. */
	SPREAD_BEYOND,
	SPREAD_POSITIONS,
};

extern const char *const spread_position_names[SPREAD_POSITIONS];

#define SPREAD_FIELDS \
	/* The executions, and the different results that they gave, padding aside. */ \
	FIELD(uint64_t, runs, "runs") \
	FIELD(uint64_t, results, "results") \
	/* The largest difference of an execution from the first. */ \
	FIELD(struct difference_stats, width, NO_KEY) \
	/* The smallest difference of an execution from the recording. */ \
	FIELD(struct difference_stats, distance, NO_KEY) \
	FIELD(enum spread_position, position, "recording", .names = spread_position_names, \
	      .limit = SPREAD_POSITIONS)

struct spread {
	SPREAD_FIELDS
};

/* Measures a spread. Set the first four members and zero the rest. */
struct spread_meter {
	const struct compare_options *options;
	struct types *types;
	const struct command *launch;
	/* Holds the copies of outputs. */
	struct arena *arena;

	struct spread spread;
	const struct byte_source *first;
	/* The digests of the results so far. */
	struct map seen;
	/* One for memory that no argument names, and then one for each argument. */
	struct argument_spread *arguments;
	bool any_differs;
};

/* Returns a copy of an execution's outputs that outlasts the next execution. */
const struct byte_source *spread_meter_copy_outputs(struct spread_meter *meter,
						    const struct byte_source *outputs);
/* Adds one execution. `judgement` is its comparison with the recording. */
int spread_meter_add(struct spread_meter *meter, const struct byte_source *outputs,
		     const struct judgement *judgement, struct error *err);
struct spread spread_meter_finish(struct spread_meter *meter);
