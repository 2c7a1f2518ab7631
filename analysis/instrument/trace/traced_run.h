/* Runs both sides with their kernels watched. */
#pragma once

#include "analysis/instrument/trace/value_log.h"

struct traced_run {
	const struct result_pair *pair;
	/* Without data, that side is not run: its outputs are those of the dispute. */
	struct bytes texts[2];
	struct arena sources;
	uint32_t item_count;
	/* For the next run; each side gets its own wanted value, from `output`. */
	struct log_control control;
	struct sample output;

	/* Of the latest run. */
	const struct value_log_buffer *buffers[2];
	const struct byte_source *outputs[2];
	const char *reason;
	struct arena runs;
};

void traced_run_free(struct traced_run *traced);
/* These return false if a run fails, or if they find nothing. */
bool traced_run_execute(struct traced_run *traced);
/* Runs, and checks that the sides still differ about as much. Takes the worst value as `output`. */
bool traced_run_keeps_difference(struct traced_run *traced);
/* After that: makes the work-item that most likely wrote `output` the one that logs. */
bool traced_run_choose_writer(struct traced_run *traced);
/* Turns to a work-item nearby that differed before the given barrier. */
bool traced_run_choose_earlier(struct traced_run *traced, uint32_t barriers);
/* Runs with the log at the stretch in which the work-item's values first differ. */
bool traced_run_log_divergence(struct traced_run *traced);
