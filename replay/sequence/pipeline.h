/*
 * Sends small launches to a worker before their turn, since waiting for each outcome would take
 * longer than the launch. A launch is sent only after a streak of launches without trouble, and
 * only if its kernel has just run well in that worker.
 *
 * Each launch has an area of its own in the staging buffer. The worker checks a launch's inputs
 * just before it and hashes its outputs just after. So if another kernel damages the area, that is
 * noticed, and the launch is executed again by the runner.
 */
#pragma once

#include "replay/runner/execution.h"
#include "replay/runner/worker/worker.h"
#include "replay/sequence/lookahead.h"

#define PIPELINE_DEPTH 32
#define PIPELINE_FORECASTS 256

struct pipelined_launch {
	struct plan plan;
	uint64_t limit_ns, message_size;
	/* Neither is set if the launch was lost with its worker. */
	bool is_pending, has_outcome;
	struct job_outcome outcome;
	struct arena *arena;
};

/* Zeroed, it is empty. */
struct pipeline {
	struct worker *worker;
	/* A ring, indexed by the counts `sent` and `answered`. */
	struct pipelined_launch *pending[PIPELINE_DEPTH];
	uint64_t sent, answered, bytes_pending;
	/* How many launches in a row have gone well, and how many have left the recorded bytes. */
	uint64_t streak, matches;
	/*
	 * The outputs that recent launches should leave in their areas, by a byte of their digest.
	 * A later launch can have the worker copy its inputs from there. `serial` is a count of
	 * `sent`.
	 */
	struct forecast {
		struct content content;
		uint64_t offset, serial;
	} forecasts[PIPELINE_FORECASTS];
};

struct replayer;

/* Sends as many of the upcoming launches as it can. */
void pipeline_fill(struct replayer *replayer);
/* Collects all outcomes. Call it before any other use of the runner. */
void pipeline_drain(struct pipeline *pipeline);
/* Waits for a launch's outcome. False if the outcome is unusable and the launch must run again. */
bool pipeline_collect(struct pipeline *pipeline, struct pipelined_launch *launch,
		      struct execution *execution, struct arena *arena);
