/* Fills in a signature from its two sources: the outline of the program, and the driver's word. */
#pragma once

#include <jansson.h>

#include "lib/clc/types/types.h"

/* What the texts of a program have anywhere, and so may have in code that libclang does not see. */
struct cast_hints {
	/* Some of the program has no source. */
	bool is_opaque;
	bool casts_pointers;
	/* It has a union, or as_float() or one of its kin. */
	bool casts_bits;
};

void cast_hints_add(struct cast_hints *hints, struct bytes text);

/* Takes the parameters of a function of an outline, unless the capture contradicts them. */
void signature_from_source(struct signature *signature, const json_t *outline,
			   const json_t *function, struct cast_hints hints,
			   const struct kernel *kernel, const struct command *launch,
			   struct arena *arena);
/* For when the source has failed. Returns whether the driver had anything to say. */
bool signature_from_driver(struct signature *signature, const struct kernel *kernel,
			   struct cast_hints hints, struct arena *arena);
