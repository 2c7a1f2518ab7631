/* What analysis/instrument says about one difference. Each part is computed on first use. */
#pragma once

#include "analysis/explain/launch_analysis.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/sites.h"
#include "analysis/instrument/trace/trace.h"

struct source_facts {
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
struct source_facts *analysis_source_facts(struct launch_analysis *analysis);
/* The facts about any two sides. They live as long as the analysis. */
struct source_facts *source_facts_open(struct launch_analysis *analysis,
				       const struct side_result *reference,
				       const struct side_result *other,
				       const struct difference *difference);

/* The other side's code, or else the reference's; NULL if neither could be read. */
const struct code *source_facts_code(const struct source_facts *facts);
const struct site *source_facts_sites(const struct source_facts *facts, size_t *count);
const struct trace *source_facts_trace(struct source_facts *facts);
const struct rounding *source_facts_rounding(struct source_facts *facts);

/*
 * Gives the finding the operation's line and values, and says where the difference grew. If
 * `operation` is NULL, uses whatever line the trace has found instead.
 */
void source_facts_cite_operation(struct source_facts *facts, struct finding *finding,
				 const struct traced_operation *operation);
