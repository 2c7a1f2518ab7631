/*
 * Records that say more about the commands of a capture: where the application made them, which
 * part of a long run they are, and what experiments have shown. A capture is whole without any of
 * these. The conventions are those of lib/store/records.h.
 */
#pragma once

#include "lib/store/records.h"

struct frame {
	/* The path of the program or library, and its GNU build id. */
	const char *module;
	struct bytes build_id;
	/* The return address, from where the module was loaded. */
	uint64_t offset;
};

/* A place in the application that calls OpenCL: a stack, with the innermost frame first. */
struct call_site {
	uint64_t id;
	struct frame *frames;
	size_t frame_count;
};

/* A range of a root memory object as it was before the first command of a sample. */
struct checkpoint {
	uint64_t memory, offset;
	struct content content;
};

/* A stretch of consecutive commands, in a capture that leaves out those between the stretches. */
struct run_sample {
	uint64_t id, first_command, last_command;
	/* Why it was kept, such as a kernel's first launch or the end of the run. */
	const char *reason;
	/* With these, the sample's launches can be run in a chain, and need no contents. */
	struct checkpoint *checkpoints;
	size_t checkpoint_count;
};

enum fact_answer {
	ANSWER_UNMEASURED,
	ANSWER_NO,
	ANSWER_YES,
};

/* The result of an experiment on a launch, kept for machines that lack the device. */
struct fact {
	uint64_t id, command, device;
	/* What was asked; a name. */
	const char *question;
	/* What was changed for the experiment, as JSON. */
	const char *variation;
	enum fact_answer answer;
	/* In the kernel's source; 0 if unknown. */
	uint64_t line;
	/* Sizes and operands, as JSON. */
	const char *detail;
};

extern const char *const fact_answer_names[];
