/* The commands that a replay has still to take, of which the next few can be looked at. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"

#define LOOKAHEAD_SIZE 64

struct upcoming_command {
	struct command command;
	/* NULL unless it is a launch. */
	const struct kernel *kernel;
	bool is_selected;
	/* Set if it was sent to a worker ahead of its turn. */
	struct pipelined_launch *pipelined;
	struct arena arena;
};

/* Set the first three and zero the rest. */
struct lookahead {
	struct reader *reader;
	const struct selection *selection;
	/* Every command in the order of issue, rather than the selected launches by number. */
	bool takes_all;

	/* The last command's id, or the next launch's number. */
	uint64_t position;
	/* A ring. The one before `first` is the one in hand. */
	struct upcoming_command items[LOOKAHEAD_SIZE];
	size_t first, count;
};

/* Returns 1, or 0 after the last, or -1. It stays valid until the next is taken. */
int lookahead_take(struct lookahead *lookahead, struct upcoming_command **taken, struct error *err);
/* NULL if there is none in sight. A failure to read it is reported when its turn comes. */
struct upcoming_command *lookahead_peek(struct lookahead *lookahead, size_t index);
void lookahead_free(struct lookahead *lookahead);
