/* What analysis/instrument says about one difference. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/sites.h"
#include "analysis/instrument/trace/trace.h"

struct instrumented_pair {
	const struct launch_analysis *analysis;
	struct side_result sides[SIDE_COUNT];
	struct result_pair pair;
	/* Why neither side's source could be read, or NULL. */
	const char *reason;
	const struct trace *trace;
};

/* For the analysis's own sides and difference. */
struct instrumented_pair *analysis_instrumented_pair(const struct launch_analysis *analysis);
/* For any two sides. The result lives as long as the analysis. */
struct instrumented_pair *instrumented_pair_open(const struct launch_analysis *analysis,
						 const struct side_result *reference,
						 const struct side_result *other,
						 const struct difference *difference);

/* The other side's code, or else the reference's; NULL if neither could be read. */
const struct code *instrumented_pair_code(const struct instrumented_pair *instrumented);
const struct site *instrumented_pair_sites(const struct instrumented_pair *instrumented,
					   size_t *count);
const struct trace *instrumented_pair_trace(struct instrumented_pair *instrumented);
struct rounding instrumented_pair_rounding(const struct instrumented_pair *instrumented,
					   const struct input_mover *mover);
