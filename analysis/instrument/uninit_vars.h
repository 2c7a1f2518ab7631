/* The variables that a kernel declares without a value. */
#pragma once

#include "analysis/instrument/code.h"

struct uninit_var {
	const char *name;
	struct source_location location;
	/* Where an initialiser would go; NULL in a macro, and for memory that can have none. */
	const struct program_text *text;
	size_t offset;
	/* One that makes it zero. */
	const char *initialiser;
};

/* Those that the kernel reaches, in source order. */
const struct uninit_var *code_uninit_vars(const struct code *code, size_t *count,
					  struct arena *arena);
