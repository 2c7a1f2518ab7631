/* Oclgrind runs only the ends of a large launch. This shows it the work-groups that matter. */
#pragma once

#include "analysis/explain/launch_analysis.h"

/* Something that a part of the launch does on a device, or does not. */
struct symptom {
	bool (*shows)(struct launch_analysis *analysis, const void *context,
		      struct variation window);
	const void *context;
};

/*
 * Has Oclgrind run the first and the last work-group with the symptom, and their neighbours. If it
 * reports anything, that becomes the inquiry's simulation, and the result is true.
 */
bool focus_on_symptom(struct launch_analysis *analysis, struct symptom symptom);
/* The same for the work-groups that write the value which differs most. */
bool focus_on_difference(struct launch_analysis *analysis, const struct difference *difference);
