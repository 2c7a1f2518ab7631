/* Asks a device's compiler which macros it defines by itself. Nothing is run on the device. */
#pragma once

#include "lib/clc/conditions.h"

/* The answers so far. Zeroed, it has none. */
struct predefined {
	struct map compilers;
};

/*
 * Returns answers, as conditions_find() takes them, for all the unknown macros of `conditions`; or
 * NULL if this machine lacks the device or its compiler fails. `library` is the driver's, or NULL.
 */
const struct map *predefined_ask(struct predefined *predefined, const struct device *device,
				 const char *library, struct flags flags,
				 const struct conditions *conditions);
void predefined_free(struct predefined *predefined);
