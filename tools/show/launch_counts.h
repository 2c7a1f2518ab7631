/* A capture's launches, counted by kernel and by state. */
#pragma once

#include "lib/base/selection.h"
#include "lib/store/reader.h"
#include "lib/util/map.h"

/* All kernel objects of one name. */
struct kernel_group {
	const char *name;
	/* The name as a JSON string, cached by run_json.c. */
	const char *quoted;
	bool selected;
	/* How many of its launches are selected, and the number of the first of them. */
	uint64_t launches, first;
	/* Groups are numbered in the order of their first launch, selected or not. */
	size_t index;
};

struct launch_counts {
	struct reader *reader;
	const struct selection *selection;
	/* The struct kernel_group for each name, and a pointer to it for each kernel's id. */
	struct map groups, groups_by_id;
	size_t group_count;
	uint64_t selected;
	/*
	 * For each state, how many launches have it, selected or not, and the number of the first.
	 */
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

/* Returns NULL if the capture is sealed and has the result of every launch in it. */
const char *launch_counts_incomplete_reason(struct launch_counts *counts);
