/* What the source and a trace say about a difference, each part worked out on demand. */
#pragma once

#include "analysis/explain/inquiry.h"
#include "analysis/instrument/rounding.h"
#include "analysis/instrument/sites.h"
#include "analysis/instrument/trace.h"

struct analysis {
	struct inquiry *inquiry;
	struct party parties[PARTIES];
	struct dispute dispute;
	/* Why neither side's source could be read, or NULL. */
	const char *obstacle;
	const struct trace *trace;
	const struct rounding *rounding;
	const struct precision *precision;
};

/* Of the inquiry's own sides and difference. */
struct analysis *inquiry_analysis(struct inquiry *inquiry);
struct analysis *analysis_open(struct inquiry *inquiry, const struct party *reference,
			       const struct party *other, const struct difference *difference);

/* The other side's code, or else the reference's; NULL if neither could be read. */
const struct code *analysis_code(const struct analysis *analysis);
const struct site *analysis_sites(const struct analysis *analysis, size_t *count);
const struct trace *analysis_trace(struct analysis *analysis);
const struct rounding *analysis_rounding(struct analysis *analysis);

/* Gives the finding the operation's line and numbers, and what the trace saw come of it. */
void analysis_cite(struct analysis *analysis, struct finding *finding,
		   const struct operation *operation);
