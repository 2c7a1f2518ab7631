/* What analysis/instrument says about one difference. Each part is computed on first use. */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/sites.h"
#include "analysis/instrument/trace/trace.h"

struct instrumented_pair {
	struct launch_analysis *analysis;
	struct side_result sides[SIDE_COUNT];
	struct result_pair pair;
	/* Why neither side's source could be read, or NULL. */
	const char *reason;
	const struct trace *trace;
	const struct rounding *rounding;
	const struct precision *precision;
};

/* The facts about the analysis's own sides and difference. */
struct instrumented_pair *analysis_instrumented_pair(struct launch_analysis *analysis);
/* The facts about any two sides. They live as long as the analysis. */
struct instrumented_pair *instrumented_pair_open(struct launch_analysis *analysis,
						 const struct side_result *reference,
						 const struct side_result *other,
						 const struct difference *difference);

/* The other side's code, or else the reference's; NULL if neither could be read. */
const struct code *instrumented_pair_code(const struct instrumented_pair *facts);
const struct site *instrumented_pair_sites(const struct instrumented_pair *facts, size_t *count);
const struct trace *instrumented_pair_trace(struct instrumented_pair *facts);
const struct rounding *instrumented_pair_rounding(struct instrumented_pair *facts);

/*
 * Gives the finding the operation's line and values, and says where the difference grew. If
 * `operation` is NULL, uses whatever line the trace has found instead.
 */
void instrumented_pair_cite_operation(struct instrumented_pair *facts, struct finding *finding,
				      const struct traced_operation *operation);
