/* How a launch's results vary from run to run on one device, given the same inputs. */
#pragma once

#include "lib/compare/magnitude.h"
#include "lib/util/map.h"

/* Where the recorded result lies. */
enum standing {
	/* Not measured, or the inputs were not the recorded ones. */
	STANDING_UNKNOWN,
	/* No run differs from it. */
	STANDING_SAME,
	STANDING_WITHIN,
	STANDING_BEYOND,
	STANDINGS,
};

extern const char *const standing_names[STANDINGS];

struct spread {
	/* How many runs there were, and how many different results they gave, padding aside. */
	uint64_t runs, results;
	/* The largest difference of a run from the first; the smallest from the recording. */
	struct magnitude width, distance;
	enum standing standing;
};

/* Set the first four and zero the rest. */
struct sampling {
	const struct judge *judge;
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
const struct byte_source *sampling_keep(struct sampling *sampling,
					const struct byte_source *outputs);
/* `judgement` is that of the run against the recording. */
int sampling_add(struct sampling *sampling, const struct byte_source *outputs,
		 const struct judgement *judgement, struct error *err);
struct spread sampling_end(struct sampling *sampling);
