/*
 * What was detected of other tools while a run was recorded. A capture keeps detections among the
 * run's variables, under names that start with "cldiverge:", which no recorded variable can have.
 */
#pragma once

#include <stdbool.h>

#include "lib/store/records.h"

/* The value of a detection is the path of a library, unless its comment says otherwise. */
enum detection_kind {
	/*
	 * A library other than the loader that defines the functions which take build options,
	 * source or queue properties, and so can change those.
	 */
	DETECTED_OPTIONS_HOOK,
	DETECTED_SOURCE_HOOK,
	DETECTED_QUEUE_HOOK,
	/*
	 * Intel's Intercept Layer, which is such a library and, despite its name, no loader layer.
	 */
	DETECTED_INTERCEPT_LAYER,
	/* A loader layer other than the shim's. */
	DETECTED_LAYER,
	/* A loader layer between the shim's inner layer and the driver. */
	DETECTED_LAYER_BELOW,
	/* A library or layer that may have had calls before the shim did. */
	DETECTED_IN_FRONT,
	/* The shim had a layer on either side of the other layers. The value is empty. */
	DETECTED_LAYERS_ENCLOSED,
	/* Those layers changed something. The value is a flag, CHANGED_SOURCE or CHANGED_QUEUE. */
	DETECTED_LAYERS_CHANGED,
	/*
	 * The driver got another form of code in place of a program's source. The value is the
	 * program's number, a space and that form.
	 */
	DETECTED_REPLACED_SOURCE,
	/* The value is a device's id, a space and the flags that the probe found in force. */
	DETECTED_PROBED_FLAGS,
};

#define CHANGED_SOURCE "(source)"
#define CHANGED_QUEUE "(queue)"

extern const char *const detection_names[];

bool variable_is_detection(const struct variable *variable);
/* Iterates over the values of a kind; NULL at the end. *cursor starts at 0. */
const char *detection_next(const struct run *run, enum detection_kind kind, size_t *cursor);
/* Whether there is such a detection. A NULL `value` matches any value. */
bool detection_exists(const struct run *run, enum detection_kind kind, const char *value);
/* Finds the value that starts with `number` and a space, and returns the rest of it; or NULL. */
const char *detection_for_id(const struct run *run, enum detection_kind kind, uint64_t number);
/* Replaces the run's variables by a longer copy in `arena`. False when memory runs out. */
bool detection_add(struct run *run, enum detection_kind kind, const char *value,
		   struct arena *arena);
