/* What the logs of one work-item show. */
#pragma once

#include "analysis/instrument/follow/watch.h"
#include "analysis/instrument/trace.h"

struct logs {
	const struct dispute *dispute;
	/* NULL for a side that was not run. */
	const struct watch_buffer *buffers[2];
	/* The value of the output that is being followed. */
	struct sample output;
};

struct findings {
	struct trace trace;
	/* Of trace.first: its node on dispute_code(), and how many barriers came before it. */
	const struct node *node;
	uint32_t barriers;
};

struct findings findings_from(const struct logs *logs, struct arena *arena);
