/*
 * Takes a command through every process of one recording, or of several that it compares.
 *
 * The command gives a function that examines one process. The result that fares worst is kept, for
 * the report in full, and every process leaves a line. A process that only one run has, a capture
 * that is missing and one that cannot be examined each leave a line with status 2.
 */
#pragma once

#include "lib/base/selection.h"
#include "tools/processes/recording_names.h"

struct process {
	/* Its capture in each recording that has it. */
	char **paths;
	size_t count;
	/* How many processes remain to be examined, this one included. */
	size_t remaining;
	bool has_siblings;
	/* A worker of a pool that took other tasks in each run; see struct partner. */
	bool has_other_tasks;

	/* The examiner sets these: an exit status, and a few words such as "different". */
	int status;
	const char *text;
	/* Among processes with the same status, the highest is reported. */
	int severity;
};

/* What a process must have done to matter. Many, such as `clinfo`, only look at the devices. */
enum required_work {
	NEEDS_LAUNCHES,
	NEEDS_COMMANDS,
	NEEDS_BUILDS,
};

/* Set the first five and zero the rest. */
struct process_loop {
	/* Returns the result, or NULL on failure. */
	void *(*examine)(void *context, struct process *process, struct error *err);
	void (*release)(void *result);
	void *context;
	enum required_work required_work;
	const struct selection *selection;

	/* Whether any recording has, or should have, more than one process. */
	bool has_several;
	/* See pair_processes(). */
	bool is_work_redistributed;
	struct process *processes;
	size_t count;
	/* The result that was kept, and where its process is in the list. */
	void *worst;
	size_t worst_index;
	/* Of all processes together. */
	int status;
	struct arena arena;
};

/* Fails if no process could be examined. process_loop_free() must follow in any case. */
int process_loop_run(struct process_loop *loop, char *const *names, size_t count,
		     struct error *err);
void process_loop_free(struct process_loop *loop);
