/* The variables that a kernel declares without an initialiser. */
#pragma once

#include "analysis/instrument/code.h"

struct uninit_var {
	const char *name;
	struct source_location location;
	/*
	 * Where an initialiser would go. `text` is NULL inside a macro, and for local memory, which
	 * cannot have one.
	 */
	const struct program_text *text;
	size_t offset;
	/* An initialiser that sets the variable to zero. */
	const char *initialiser;
};

/* The variables in the functions that the kernel reaches, in source order. */
const struct uninit_var *code_uninit_vars(const struct code *code, size_t *count,
					  struct arena *arena);
