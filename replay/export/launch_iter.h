/* The selected launches of a capture, one at a time, with their bytes ready to be read. */
#pragma once

#include "replay/sequence/chain/launch_restorer.h"

/* Points into itself, and so must not be moved. Close it even if opening it failed. */
struct launch_iter {
	struct reader *reader;
	struct types *types;
	struct survey survey;

	struct catalog catalog;
	struct launch_restorer restorer;
	struct arena arena;
};

struct selected_launch {
	struct command command;
	const struct kernel *kernel;
	/* Why its inputs, or its results, cannot be read; NULL if they can. */
	const char *no_inputs_reason, *no_results_reason;
};

/* A light capture is replayed for its bytes; `device` and `icd` are the options for that. */
int launch_iter_open(struct launch_iter *iter, struct reader *reader,
		     const struct selection *selection, const char *device, const char *icd,
		     struct error *err);
/* Returns 1, or 0 after the last, or -1. The bytes can be read until the next call. */
int launch_iter_next(struct launch_iter *iter, struct selected_launch *selected,
		     struct arena *arena, struct error *err);
void launch_iter_close(struct launch_iter *iter);

/*
 * Visits the parts of the launch's memory as a replay would compare them. Aliased arguments are
 * visited once, and memory that no argument names is visited too.
 */
int selected_launch_visit_memory(const struct selected_launch *selected,
				 const struct compare_options *compare_options, struct types *types,
				 void (*visit)(void *context, const struct typed_arg *typed_arg),
				 void *context, struct arena *arena, struct error *err);
/* A copy of part of a content. NULL on failure. */
uint8_t *content_copy(struct reader *reader, const struct content *content, uint64_t offset,
		      uint64_t size, struct arena *arena, struct error *err);
