/*
 * Keeps a worker busy with small launches before their turn, since waiting for each answer would
 * take longer than the launch. Each has a room of its own on the stage. The worker checks a
 * launch's inputs just before it and hashes its outputs just after, so whatever another kernel does
 * to the room is noticed, and the launch is then run again in the usual way.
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
	/* Neither is set if it was lost with its worker. */
	bool is_pending, has_outcome;
	struct job_outcome outcome;
	struct arena *arena;
};

/* Zeroed, nothing is under way. */
struct pipeline {
	struct worker *worker;
	/* A ring, counted by launches sent and answered. */
	struct pipelined_launch *pending[PIPELINE_DEPTH];
	uint64_t sent, answered, bytes_pending;
	/* Launches in a row that gave no reason to be careful, and that left the recorded bytes. */
	uint64_t streak, matches;
	/* What recent launches should leave in their rooms, for later ones to start from. */
	struct forecast {
		struct content content;
		uint64_t offset, serial;
	} forecasts[PIPELINE_FORECASTS];
};

struct replayer;

/* Sends as many of the next launches as can go. */
void pipeline_fill(struct replayer *replayer);
/* Collects all answers. This must come before any other use of a worker or the stage. */
void pipeline_drain(struct pipeline *pipeline);
/* Waits for a launch's outcome. Returns false if that is of no use, and the launch must run again.
 */
bool pipeline_collect(struct pipeline *pipeline, struct pipelined_launch *run,
		      struct execution *execution, struct arena *arena);
