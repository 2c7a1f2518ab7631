/*
 * Keeps a worker busy with small launches before their turn, since waiting for each answer would
 * take longer than the launch. Each has a room of its own on the stage. The worker checks a
 * launch's inputs just before it and hashes its outputs just after, so whatever another kernel does
 * to the room is noticed, and the launch is then run again in the usual way.
 */
#pragma once

#include "lib/compare/source.h"
#include "replay/runner/plan/plan.h"
#include "replay/runner/worker/worker.h"
#include "replay/sequence/agenda.h"

#define AHEAD_MOST 32
#define AHEAD_REMEMBERED 256

struct early_run {
	struct plan plan;
	uint64_t limit_ns, message_size;
	/* Neither is set if it was lost with its worker. */
	bool is_pending, has_outcome;
	struct outcome outcome;
	struct arena *arena;
};

/* Zeroed, nothing is under way. */
struct ahead {
	struct worker *worker;
	/* A ring, counted by launches sent and answered. */
	struct early_run *pending[AHEAD_MOST];
	uint64_t sent, answered, bytes_pending;
	/* Launches in a row that gave no reason to be careful, and that left the recorded bytes. */
	uint64_t streak, matches;
	/* What recent launches should leave in their rooms, for later ones to start from. */
	struct forecast {
		struct content content;
		uint64_t place, serial;
	} forecasts[AHEAD_REMEMBERED];
};

struct replayer;

/* Sends as many of the next launches as can go. */
void ahead_send(struct replayer *replayer);
/* Collects all answers. This must come before any other use of a worker or the stage. */
void ahead_settle(struct ahead *ahead);
/* Waits for a run. False if it is of no use; else, if it is done, `outputs` has copies. */
bool ahead_collect(struct ahead *ahead, struct early_run *run, struct byte_source *outputs,
		   struct arena *arena);
