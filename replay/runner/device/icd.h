/* Finds the libraries of OpenCL drivers, without loading any. */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

struct icd {
	/* The .icd file, or the library itself. */
	const char *origin;
	/* The name to pass to dlopen(); NULL if `origin` gave none. */
	const char *library;
	/* Why the driver offers no device, or NULL. */
	const char *reason;
	/* Whether an application's ICD loader would find the driver too. */
	bool registered;
	/* Whether the library loaded and could be asked for its devices, even if it has none. */
	bool answered;
	/* The name is only a guess, so a failure to load it is not reported. */
	bool is_guess;
};

struct icds {
	struct icd *items;
	size_t count;
};

/* The registered drivers, followed by those that are installed but not registered. */
struct icds icds_find(struct arena *arena);
/* A list of the one driver that `path` names: an .icd file or a library. */
struct icds icds_from(const char *path, struct arena *arena);
