/*
 * Rewrites a kernel to compute in double where it computed in float.
 *
 * Values, private memory and local memory become "wide": their type changes. Global and constant
 * memory stay "narrow", since the host's layout must hold. A float is stored there as before, and
 * its double goes into the extra buffer, the shadow, where later loads and the host find it.
 *
 * type_names.c     widens the types in declarations
 * memory_access.c  converts where values are loaded from narrow memory, or stored there
 * shadow.c         lays out the shadow
 * hazards.c        refuses kernels that are tied to float, or that cannot be rewritten
 * compensation.c   refuses kernels that rely on their own rounding, as compensated sums do
 * precision        executes the wide kernel; distance measures how far each side is from it
 */
#pragma once

#include "analysis/instrument/code_private.h"

enum width {
	/*
	 * The control: everything is rewritten, but the wide type is float, so no result may
	 * change.
	 */
	WIDTH_FLOAT,
	WIDTH_DOUBLE,
	/* As WIDTH_DOUBLE, and 0.1f becomes the double 0.1 instead of keeping its value. */
	WIDTH_DOUBLE_WITH_LITERALS,
};

/* Whether the kernel has any float at all. */
bool widen_applies(const struct code *code);
/* Why the kernel would mean something else in double, or NULL. */
const char *widen_hazard(const struct code *code, struct arena *arena);
/* Whether WIDTH_DOUBLE_WITH_LITERALS changes the value of a literal. */
bool widen_changes_literals(const struct code *code);
/* The kernel must have no hazard. */
struct instrumented_kernel widen(const struct code *code, enum width width, struct arena *arena);

/* Whether a float was stored to memory that has no shadow, and so was rounded. */
bool shadow_has_missed_store(const double *shadow);
/*
 * One access's part of the shadow, or NULL. It has a double for every four bytes, valid if it
 * rounds to the float stored there.
 */
const double *shadow_of(const struct code *code, const double *shadow, uint64_t access);
