/* Runs both sides with their kernels watched. */
#pragma once

#include "analysis/instrument/follow/watch.h"

struct pursuit {
	const struct dispute *dispute;
	/* Without data, that side is not run: its outputs are those of the dispute. */
	struct bytes texts[2];
	struct arena sources;
	uint32_t item_count;
	/* For the next run; each side gets its own wanted value, from `output`. */
	struct control control;
	struct sample output;

	/* Of the latest run. */
	const struct watch_buffer *buffers[2];
	const struct byte_source *outputs[2];
	const char *failure;
	struct arena runs;
};

void pursuit_free(struct pursuit *pursuit);
/* These return false if a run fails, or if they find nothing. */
bool pursuit_run(struct pursuit *pursuit);
/* Runs, and checks that the sides still differ about as much. Takes the worst value as `output`. */
bool pursuit_keeps_difference(struct pursuit *pursuit);
/* After that: makes the work-item that most likely wrote `output` the one that logs. */
bool pursuit_choose_writer(struct pursuit *pursuit);
/* Turns to a work-item nearby that differed before the given barrier. */
bool pursuit_choose_earlier(struct pursuit *pursuit, uint32_t barriers);
/* Runs with the log at the stretch in which the work-item's values first differ. */
bool pursuit_log(struct pursuit *pursuit);
