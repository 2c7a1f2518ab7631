/*
 * Oclgrind runs only the first and last work-groups of a large launch. This finds the work-groups
 * that show a symptom on a real device, and has Oclgrind run those.
 */
#pragma once

#include "analysis/explain/observe/launch_analysis.h"

/* A test of whether some work-groups, chosen by the variation `window`, show a symptom. */
struct symptom {
	bool (*shows)(const struct launch_analysis *analysis, const void *context,
		      struct variation window);
	const void *context;
};

/*
 * Has Oclgrind run the first and the last work-group with the symptom, and their neighbours. If it
 * reports anything, that run replaces `analysis->shared->oclgrind`, and the result is true.
 */
bool focus_on_symptom(const struct launch_analysis *analysis, struct symptom symptom);
/* The same, for the work-groups that write the value that differs most. */
bool focus_on_difference(const struct launch_analysis *analysis,
			 const struct difference *difference);
