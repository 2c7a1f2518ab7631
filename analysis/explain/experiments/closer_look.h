/* Oclgrind runs only the ends of a large launch. This shows it the work-groups that matter. */
#pragma once

#include "analysis/explain/inquiry.h"

/* Something that a part of the launch does on a device, or does not. */
struct symptom {
	bool (*shows)(struct inquiry *inquiry, const void *context, struct variation window);
	const void *context;
};

/*
 * Has Oclgrind run the first and the last work-group with the symptom, and their neighbours. If it
 * reports anything, that becomes the inquiry's simulation, and the result is true.
 */
bool look_closer(struct inquiry *inquiry, struct symptom symptom);
/* The same for the work-groups that write the value which differs most. */
bool look_closer_at(struct inquiry *inquiry, const struct difference *difference);
