/*
 * Works out what a launch reads, which no capture shows, by following a sample of its work-items
 * through the kernel's source. Only reads that certainly happen are reported.
 */
#pragma once

#include "analysis/order/work_item.h"
#include "lib/clc/types/types.h"
#include "lib/util/map.h"

/* Set `types` and zero the rest. */
struct read_analysis {
	struct types *types;
	/* A `struct kernel_tree` by the id of its kernel. */
	struct map trees;
	uint64_t steps, fetches;
};

void read_analysis_free(struct read_analysis *analysis);
/*
 * The tree of the launch's kernel, which is parsed once. It has no functions if the source is
 * missing or cannot be trusted. Returns NULL if the capture is damaged.
 */
const struct kernel_tree *read_analysis_tree(struct read_analysis *analysis,
					     const struct command *launch, struct error *err);

/* Returns true to end the search. */
typedef bool read_visitor(void *context, struct certain_read read);

/*
 * Visits what a sample of the work-items certainly reads. Returns 1 if a visit ended the search, 0
 * if none did, or -1.
 */
int read_analysis_search(struct read_analysis *analysis, const struct command *launch,
			 read_visitor *visit, void *context, struct error *err);
/*
 * Returns 1 if the range's last work-item certainly does not touch the access, as behind `if (i <
 * n)`; else 0 or -1.
 */
int read_analysis_guards_last_item(struct read_analysis *analysis, const struct command *launch,
				   size_t access, struct error *err);
