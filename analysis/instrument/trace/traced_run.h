/* Executes both sides' logging kernels, and chooses the work-item and the part of it to log. */
#pragma once

#include "analysis/instrument/trace/value_log.h"

struct traced_run {
	const struct result_pair *pair;
	/*
	 * The logging kernels. A side without one is not executed, and keeps its outputs from
	 * `pair`.
	 */
	struct bytes texts[SIDE_COUNT];
	struct arena sources;
	uint32_t item_count;
	/* The settings for the next execution. Each side's wanted value is taken from `output`. */
	struct log_control control;
	struct sample output;

	/* The results of the latest execution. */
	const struct value_log_buffer *buffers[SIDE_COUNT];
	const struct byte_source *outputs[SIDE_COUNT];
	const char *reason;
	struct arena results;
};

void traced_run_free(struct traced_run *traced);
/* The following return false if an execution fails, or if they find nothing. */
bool traced_run_execute(struct traced_run *traced);
/*
 * Executes, and checks that the sides still differ by about as much. Sets `output` to the worst
 * value.
 */
bool traced_run_keeps_difference(struct traced_run *traced);
/* Then chooses the work-item that most likely wrote `output` as the one that logs. */
bool traced_run_choose_writer(struct traced_run *traced);
/* Chooses a work-item of the same group whose values differed before the given barrier. */
bool traced_run_choose_earlier(struct traced_run *traced, uint32_t barriers);
/* Executes so that the log covers the first point at which the work-item's values differ. */
bool traced_run_log_divergence(struct traced_run *traced);
