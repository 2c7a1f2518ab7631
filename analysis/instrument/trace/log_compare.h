/* Compares the two sides' logs of one work-item. */
#pragma once

#include "analysis/instrument/trace/trace.h"
#include "analysis/instrument/trace/value_log.h"

struct log_pair {
	const struct result_pair *pair;
	/* NULL for a side that was not executed. */
	const struct value_log_buffer *buffers[SIDE_COUNT];
	/* The differing output value that is being traced. */
	struct sample output;
};

struct log_result {
	struct trace trace;
	/* The node of trace.first in result_pair_code(), and how many barriers came before it. */
	const struct syntax_node *node;
	uint32_t barriers;
};

struct log_result log_compare(const struct log_pair *logs, struct arena *arena);
