/* How a launch's results vary from run to run on one device, given the same inputs. */
#pragma once

#include "lib/compare/severity.h"
#include "lib/util/map.h"

/* Where the recorded result lies. */
enum spread_position {
	/* Not measured, or the inputs were not the recorded ones. */
	SPREAD_UNKNOWN,
	/* No run differs from it. */
	SPREAD_SAME,
	SPREAD_WITHIN,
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

/* Set the first four and zero the rest. */
struct spread_meter {
	const struct compare_options *options;
	struct types *types;
	const struct command *launch;
	/* For as long as copies of outputs are needed. */
	struct arena *arena;

	struct spread spread;
	const struct byte_source *first;
	/* The digests of the results. */
	struct map seen;
	/* One for each argument, and one for memory that none names. */
	struct argument_spread *arguments;
	bool any_differs;
};

/* A copy of a run's outputs that outlasts the next run. */
const struct byte_source *spread_meter_copy_outputs(struct spread_meter *meter,
						    const struct byte_source *outputs);
/* `judgement` is that of the run against the recording. */
int spread_meter_add(struct spread_meter *meter, const struct byte_source *outputs,
		     const struct judgement *judgement, struct error *err);
struct spread spread_meter_finish(struct spread_meter *meter);
