/*
 * What was seen of other tools while a run was recorded. A capture keeps these among the run's
 * variables, under names that no variable of the environment can have there.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/records.h"

/* The value of each is a library's path unless it says otherwise. */
enum detection_kind {
	/* A library, other than the loader, that defines the functions which take these. */
	DETECTED_OPTIONS_HOOK,
	DETECTED_SOURCE_HOOK,
	DETECTED_QUEUE_HOOK,
	/* Intel's Intercept Layer, which is such a library and no loader layer. */
	DETECTED_INTERCEPT_LAYER,
	DETECTED_LAYER,
	/* A layer between the shim's and the driver. */
	DETECTED_LAYER_BELOW,
	/* A library or layer that may have had calls before the shim did. */
	DETECTED_IN_FRONT,
	/* Empty: the shim had a layer on either side of the others. */
	DETECTED_LAYERS_ENCLOSED,
	/* What the enclosed layers changed: a flag, CHANGED_SOURCE or CHANGED_QUEUE. */
	DETECTED_LAYERS_CHANGED,
	/* A program's number, a space, and the form of what the driver got in place of its source.
	 */
	DETECTED_REPLACED_SOURCE,
	/* A device's id, a space, and the flags that a probe found in force. */
	DETECTED_PROBED_FLAGS,
};

#define CHANGED_SOURCE "(source)"
#define CHANGED_QUEUE "(queue)"

extern const char *const detection_names[];

bool variable_is_detection(const struct variable *variable);
/* The next value of a kind, or NULL. *cursor starts at 0. */
const char *detection_next(const struct run *run, enum detection_kind kind, size_t *cursor);
/* With a NULL `value`, whether there is any of the kind. */
bool detection_exists(const struct run *run, enum detection_kind kind, const char *value);
/* What follows the number in the value that starts with it; or NULL. */
const char *detection_for_id(const struct run *run, enum detection_kind kind, uint64_t number);
/* Gives the run a longer list of variables, which lies in `arena`. False when memory runs out. */
bool detection_add(struct run *run, enum detection_kind kind, const char *value,
		   struct arena *arena);
