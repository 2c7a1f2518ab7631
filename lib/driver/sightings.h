/*
 * What was seen of other tools while a run was recorded. A capture keeps these among the run's
 * variables, under names that no variable of the environment can have there.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/records.h"

/* The value of each is a library's path unless it says otherwise. */
enum sighting {
	/* A library, other than the loader, that defines the functions which take these. */
	SIGHTING_TAKES_OPTIONS,
	SIGHTING_TAKES_SOURCE,
	SIGHTING_TAKES_QUEUES,
	/* Intel's Intercept Layer, which is such a library and no loader layer. */
	SIGHTING_INTERCEPT_LAYER,
	SIGHTING_LAYER,
	/* A layer between the shim's and the driver. */
	SIGHTING_LAYER_BELOW,
	/* A library or layer that may have had calls before the shim did. */
	SIGHTING_IN_FRONT,
	/* Empty: the shim had a layer on either side of the others. */
	SIGHTING_LAYERS_ENCLOSED,
	/* What the enclosed layers changed: a flag, CHANGED_SOURCE or CHANGED_QUEUE. */
	SIGHTING_LAYERS_CHANGED,
	/* A program's number, a space, and the form of what the driver got in place of its source.
	 */
	SIGHTING_REPLACED,
	/* A device's id, a space, and the flags that a probe found in force. */
	SIGHTING_PROBE,
};

#define CHANGED_SOURCE "(source)"
#define CHANGED_QUEUE "(queue)"

extern const char *const sighting_names[];

bool variable_is_sighting(const struct variable *variable);
/* The next value of a kind, or NULL. *cursor starts at 0. */
const char *sighting_next(const struct run *run, enum sighting kind, size_t *cursor);
/* With a NULL `value`, whether there is any of the kind. */
bool sighting_exists(const struct run *run, enum sighting kind, const char *value);
/* What follows the number in the value that starts with it; or NULL. */
const char *sighting_numbered(const struct run *run, enum sighting kind, uint64_t number);
/* Gives the run a longer list of variables, which lies in `arena`. False when memory runs out. */
bool sighting_add(struct run *run, enum sighting kind, const char *value, struct arena *arena);
