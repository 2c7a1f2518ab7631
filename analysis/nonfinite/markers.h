/* Whether a kernel may store a NaN or an infinity on purpose. */
#pragma once

#include "lib/store/records.h"

struct markers {
	bool has_nan, has_infinity;
};

/*
 * The constants in the kernel's text, and in the functions, macros and variables that the text
 * names. Without a source, both are assumed.
 */
struct markers markers_of_kernel(const struct build *build, const char *kernel);
