/* What a launch reads. No capture shows that, so it is worked out from the kernel's source. */
#pragma once

#include "analysis/order/work_item.h"
#include "lib/clc/types/types.h"
#include "lib/util/map.h"

/* Set `types` and zero the rest. */
struct read_analysis {
	struct types *types;
	/* By the id of a kernel. */
	struct map trees;
	uint64_t steps, fetches;
};

void read_analysis_free(struct read_analysis *analysis);
/* The launch's kernel, parsed once. NULL if the capture is damaged. */
const struct kernel_tree *read_analysis_tree(struct read_analysis *analysis,
					     const struct command *launch, struct error *err);

/* Returns true to end the search. */
typedef bool read_visitor(void *context, struct certain_read read);

/* Visits what a sample of the work-items certainly reads. Returns 1 if ended early, 0 or -1. */
int read_analysis_search(struct read_analysis *analysis, const struct command *launch,
			 read_visitor *visit, void *context, struct error *err);
/* Returns 1 if a guard certainly keeps the range's last work-item from an access; else 0 or -1. */
int read_analysis_guards_last_item(struct read_analysis *analysis, const struct command *launch,
				   size_t access, struct error *err);
