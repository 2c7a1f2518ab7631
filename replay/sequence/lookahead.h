/* Reads a capture's commands for the replayer, and lets the pipeline see the next few. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"

#define LOOKAHEAD_SIZE 64

struct upcoming_command {
	struct command command;
	/* NULL unless the command is a launch. */
	const struct kernel *kernel;
	bool is_selected;
	/* Set if the launch was sent to a worker before its turn. */
	struct pipelined_launch *pipelined;
	struct arena arena;
};

/* Set the first three members and zero the rest. */
struct lookahead {
	struct reader *reader;
	const struct selection *selection;
	/*
	 * Whether to read every command in the order of issue, not the selected launches by number.
	 */
	bool takes_all;

	/*
	 * With `takes_all`, the id of the last command read; else the next launch number to look
	 * at.
	 */
	uint64_t position;
	/* A ring. The item before `first` is the one that was taken last, and is still in use. */
	struct upcoming_command items[LOOKAHEAD_SIZE];
	size_t first, count;
};

/* Returns 1, or 0 after the last command, or -1. *taken stays valid until the next call. */
int lookahead_take(struct lookahead *lookahead, struct upcoming_command **taken, struct error *err);
/*
 * The command `index` positions ahead, where 0 is the next; NULL beyond the ring or the capture. A
 * failure to read it is reported by lookahead_take() when its turn comes.
 */
struct upcoming_command *lookahead_peek(struct lookahead *lookahead, size_t index);
void lookahead_free(struct lookahead *lookahead);
