/*
 * Fills in a signature from the outline of the program or, failing that, from what the driver
 * reported.
 */
#pragma once

#include <jansson.h>

#include "lib/clc/types/types.h"

/*
 * What the program's texts have anywhere, and so may also have in code that libclang does not see.
 */
struct cast_hints {
	/* Some of the program has no source. */
	bool is_opaque;
	bool casts_pointers;
	/* The program has a union, or as_float() or one of its kin. */
	bool casts_bits;
};

void cast_hints_add(struct cast_hints *hints, struct bytes text);

/*
 * Takes the parameters from a function of an outline. If the capture contradicts them, sets only
 * the reason.
 */
void signature_from_source(struct signature *signature, const json_t *outline,
			   const json_t *function, struct cast_hints hints,
			   const struct kernel *kernel, const struct command *launch,
			   struct arena *arena);
/* For when the source did not give the types. Returns whether the driver reported any. */
bool signature_from_driver(struct signature *signature, const struct kernel *kernel,
			   struct cast_hints hints, struct arena *arena);
