/* The variables that a kernel declares without a value. */
#pragma once

#include "analysis/instrument/code.h"

struct blank {
	const char *name;
	struct place place;
	/* Where an initialiser would go; NULL in a macro, and for memory that can have none. */
	const struct text *text;
	size_t offset;
	/* One that makes it zero. */
	const char *initialiser;
};

/* Those that the kernel reaches, in source order. */
const struct blank *code_blanks(const struct code *code, size_t *count, struct arena *arena);
