/* The variables whose declarations give them no value, and patches that give them one. */
#pragma once

#include "analysis/instrument/code.h"

struct uninit_var {
	const char *name;
	struct source_location location;
	/* For a kernel's argument in local memory: its size in this launch. Otherwise 0. */
	uint64_t argument_size;
	const struct syntax_node *declaration;
	size_t name_offset;
	/* Where the variable's initialiser reads the variable itself; NULL if it has none. */
	const struct syntax_node *own_read;
};

struct uninit_vars {
	struct uninit_var *items;
	size_t count;
};

/* The private or the local variables of the functions that the kernel reaches, in source order. */
struct uninit_vars code_uninit_vars(const struct code *code, bool is_local, struct arena *arena);
/* The texts in which the chosen local variables start out filled with `byte`; none on failure. */
struct program_texts code_fill_local_vars(const struct code *code, struct uninit_vars variables,
					  const bool *chosen, uint8_t byte, struct arena *arena);
/*
 * The texts in which the chosen private variables start out as zero. With `marks_others`, the other
 * numbers and arrays of numbers start with another value. Variables inside macros stay as they are.
 */
struct program_texts code_zero_private_vars(const struct code *code, struct uninit_vars variables,
					    const bool *chosen, bool marks_others,
					    struct arena *arena);
/* The line that must be the one to read the variable while it is uninitialised; 0 if not known. */
struct source_location code_uninit_read(const struct code *code, const struct uninit_var *variable,
					struct arena *arena);
