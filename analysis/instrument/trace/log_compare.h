/* What the logs of one work-item show. */
#pragma once

#include "analysis/instrument/trace/trace.h"
#include "analysis/instrument/trace/value_log.h"

struct log_pair {
	const struct result_pair *pair;
	/* NULL for a side that was not run. */
	const struct value_log_buffer *buffers[2];
	/* The value of the output that is being followed. */
	struct sample output;
};

struct log_result {
	struct trace trace;
	/* Of trace.first: its node on result_pair_code(), and how many barriers came before it. */
	const struct syntax_node *node;
	uint32_t barriers;
};

struct log_result log_compare(const struct log_pair *logs, struct arena *arena);
