/*
 * Runs a subcommand over every process of one recording, or of several recordings that it compares.
 *
 * The subcommand supplies a function that examines one process. Every process gets a line and an
 * exit status, and the worst result is kept for the full report. A process that only one run has, a
 * missing capture and a capture that cannot be examined each get a line with status 2. Which
 * processes of two recordings correspond is decided by analysis/diff/process_pairing.h.
 *
 *   recording_names  the captures that a name on the command line stands for
 *   report           the list of processes, as text and as JSON
 */
#pragma once

#include "analysis/diff/process_pairing.h"
#include "lib/base/selection.h"
#include "tools/processes/recording_names.h"

struct process {
	/* The process's capture in each recording that has it. */
	char **paths;
	size_t count;
	/* How many processes remain to be examined, this one included. */
	size_t remaining;
	/* The same as process_loop.has_several. */
	bool has_siblings;
	/* The process is in a pool, and took different tasks in each run; see struct partner. */
	bool has_other_tasks;
	/* The set in process_loop.division. */
	const struct map *unshared_tasks;

	/* examine() sets the rest: an exit status, and a few words such as "different". */
	int status;
	const char *text;
	/* Among processes with the same status, the one with the highest priority is reported. */
	int priority;
};

/* What a process must have done to be examined. Many, such as clinfo, only query the devices. */
enum required_work {
	NEEDS_LAUNCHES,
	NEEDS_LAUNCHES_OR_FAILURES,
	NEEDS_COMMANDS,
	NEEDS_BUILDS,
};

/* The caller sets the members up to `selection`, and zeroes the rest. */
struct process_loop {
	/* Returns the result, or NULL on failure. */
	void *(*examine)(void *context, struct process *process, struct error *err);
	void (*release)(void *result);
	void *context;
	enum required_work required_work;
	const struct selection *selection;

	/* Whether any recording has, or should have, more than one process. */
	bool has_several;
	struct work_division division;
	struct process *processes;
	size_t count;
	/* The worst result, and the index of its process. */
	void *worst;
	size_t worst_index;
	/* The exit status for all processes together. */
	int status;
	struct arena arena;
};

/* Fails if no process could be examined. process_loop_free() must follow in any case. */
int process_loop_run(struct process_loop *loop, char *const *names, size_t count,
		     struct error *err);
void process_loop_free(struct process_loop *loop);
