/* A capture's launches, counted by kernel and by state. */
#pragma once

#include <uthash.h>

#include "lib/base/selection.h"
#include "lib/store/reader.h"

/* All kernel objects of one name. */
struct kernel_group {
	const char *name;
	/* The name as a JSON string, once a visitor has needed that. */
	const char *quoted;
	bool selected;
	/* Of the selected launches: how many, and the number of the first. */
	uint64_t launches, first;
	UT_hash_handle hh;
};

struct launch_counts {
	struct reader *reader;
	const struct selection *selection;
	/* In order of their first launch, unless sorted since. */
	struct kernel_group *groups;
	struct kernel_entry *kernels;
	uint64_t selected;
	/* Of all launches: how many are in each command_state, and the number of the first. */
	uint64_t in_state[STATE_SKIPPED + 1], first_in_state[STATE_SKIPPED + 1];
	struct arena arena;
};

/* Needs launch_counts_free() even after a failure. */
int launch_counts_read(struct launch_counts *counts, struct reader *reader,
		       const struct selection *selection, struct error *err);
void launch_counts_free(struct launch_counts *counts);

/* Visits the selected launches in order. */
typedef void launch_visitor(const struct launch_entry *entry, struct kernel_group *group,
			    struct launch_counts *counts);
int launch_counts_visit(struct launch_counts *counts, launch_visitor *visit, struct error *err);

/* NULL if the capture is sealed and has the result of every launch in it. */
const char *launch_counts_incomplete_reason(struct launch_counts *counts);
