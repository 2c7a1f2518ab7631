/* The selected launches of a capture, one at a time, with their bytes ready to be read. */
#pragma once

#include "replay/sequence/chain/restore.h"

/* It must not move, and picker_close() must follow picker_open() in any case. */
struct picker {
	struct reader *reader;
	struct types *types;
	struct survey survey;

	struct catalog catalog;
	struct restoration restoration;
	struct arena arena;
};

struct pick {
	struct command command;
	const struct kernel *kernel;
	/* Why its inputs, or its results, cannot be read; NULL if they can. */
	const char *no_inputs, *no_results;
};

/* A light capture is replayed for its bytes; `device` and `icd` are the options for that. */
int picker_open(struct picker *picker, struct reader *reader, const struct selection *selection,
		const char *device, const char *icd, struct error *err);
/* Returns 1, or 0 after the last, or -1. The bytes can be read until the next call. */
int picker_next(struct picker *picker, struct pick *pick, struct arena *arena, struct error *err);
void picker_close(struct picker *picker);

/*
 * Visits the parts of the launch's memory as a replay would compare them: an alias only once, and
 * also what no argument names.
 */
int pick_each_subject(const struct pick *pick, const struct judge *judge, struct types *types,
		      void (*visit)(void *context, const struct subject *subject), void *context,
		      struct arena *arena, struct error *err);
/* A copy of part of a content. NULL on failure. */
uint8_t *content_copy(struct reader *reader, const struct content *content, uint64_t offset,
		      uint64_t size, struct arena *arena, struct error *err);
