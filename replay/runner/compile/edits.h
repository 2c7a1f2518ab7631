/*
 * Decides which of a capture's programs each --source option replaces. Such an option is an edit.
 */
#pragma once

#include "replay/runner/side.h"
#include "replay/runner/survey.h"

struct edits {
	const struct side *side;
	/* For each of the side's edits, a build of the program that it replaces. */
	const struct build **replaced;
};

/* Fails if an edit fits no selected launch, or could be meant for several programs. */
int edits_resolve(struct edits *edits, const struct side *side, struct reader *reader,
		  const struct survey *survey, struct arena *arena, struct error *err);
/* The edit for a build, or NULL. */
const struct source_edit *edits_find(const struct edits *edits, const struct build *build);
