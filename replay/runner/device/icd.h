/* Finds the libraries of OpenCL drivers, without loading any. */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

struct icd {
	/* The .icd file, or the library itself. */
	const char *origin;
	/* For dlopen(); NULL if there is a problem. */
	const char *library;
	/* Why it gives no device, or NULL. */
	const char *reason;
	/* Whether an application's loader would find it too. */
	bool registered;
	/* Whether the library loaded and said what it has, even if that is nothing. */
	bool answered;
	/* Tried on the off chance, so that a problem is not worth showing. */
	bool is_guess;
};

struct icds {
	struct icd *items;
	size_t count;
};

/* The registered drivers, followed by those that are merely installed. */
struct icds icds_find(struct arena *arena);
/* Only the one that an .icd file or a library names. */
struct icds icds_from(const char *path, struct arena *arena);
