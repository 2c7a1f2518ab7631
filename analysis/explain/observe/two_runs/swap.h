/* Gives the suspect launch of a divergence some of what its partner has. */
#pragma once

#include "analysis/explain/observe/two_runs/divergence.h"

/* Adjacent lines in which two texts differ. Each array is by run. */
struct line_edit {
	/* The first line, from 1; and how many there are, which may be none. */
	uint64_t first[RUNS], count[RUNS];
	/* Those lines, each with its line break. */
	const char *texts[RUNS];
};

/* What it takes to undo one struct host_change, beyond its kind and texts. */
struct swap {
	/* For HOST_SOURCE: the suspect's text, and edits to it in the order of their lines. */
	const struct program_text *text;
	const struct line_edit *edits;
	size_t edit_count;
	/* For an argument: its index in each run. */
	size_t arguments[RUNS];
};

/* Splits the hunks of a diff from A to B. Replaced lines that pair up become one edit each. */
struct line_edit *line_edits_of(struct bytes hunks, size_t *count, struct arena *arena);
/* The variation of the suspect launch that undoes the chosen changes. */
struct variation swap_variation(const struct divergence *divergence,
				const struct host_change *changes, const bool *chosen, size_t count,
				struct arena *arena);
