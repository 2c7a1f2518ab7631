/*
 * Optional records about a capture's commands: where the application made them, which part of a
 * long run they belong to, and what experiments have shown. A capture is complete without them. The
 * conventions are those of lib/store/records.h.
 */
#pragma once

#include "lib/store/call_site.h"

/* A range of a root memory object as it was before the first command of a sample. */
struct checkpoint {
	uint64_t memory, offset;
	struct content content;
};

/* A range of consecutive commands, in a capture that omits the commands between such ranges. */
struct run_sample {
	uint64_t id, first_command, last_command;
	/* Why the sample was kept, such as a kernel's first launch or the end of the run. */
	const char *reason;
	/* With checkpoints, the launches can be replayed in a chain and need no stored contents. */
	struct checkpoint *checkpoints;
	size_t checkpoint_count;
};

enum fact_answer {
	ANSWER_UNMEASURED,
	ANSWER_NO,
	ANSWER_YES,
};

/* The result of an experiment on a launch, kept for machines that lack the device. */
struct stored_fact {
	uint64_t id, command, device;
	/* A name for the question that the experiment answers. */
	const char *question;
	/* What was changed for the experiment, as JSON. */
	const char *variation;
	enum fact_answer answer;
	/* A line of the kernel's source; 0 if unknown. */
	uint64_t line;
	/* Sizes and operands, as JSON. */
	const char *detail;
};

extern const char *const fact_answer_names[];
