/* The builds that went into a kernel: through links, and from binaries back to their source. */
#pragma once

#include "lib/store/reader.h"

#define MAX_PROGRAM_BUILDS 64

/* The kernel's own build comes first. */
struct program {
	const struct build *builds[MAX_PROGRAM_BUILDS];
	size_t count;
};

int program_of_kernel(struct program *program, struct reader *reader, const struct kernel *kernel,
		      struct error *err);

/* Whether a build brings code of its own, rather than that of other builds. */
static inline bool build_has_own_code(const struct build *build)
{
	return build->form != FORM_LINKED && !build->origin;
}
