/*
 * Makes a kernel compute in double where it computed in float. Private and local memory change
 * their type. Global and constant memory keep their layout: a float is stored there as before, and
 * its double goes into the extra buffer, the shadow, from where loads and the host take it.
 */
#pragma once

#include "analysis/instrument/code_private.h"

enum width {
	/* The control: all is rewritten, but the wide type is float, so nothing may change. */
	WIDTH_FLOAT,
	WIDTH_DOUBLE,
	/* And 0.1f becomes 0.1, in place of the float that is nearest to it. */
	WIDTH_DOUBLE_WITH_LITERALS,
};

/* Whether the kernel has any float at all. */
bool widen_applies(const struct code *code);
/* Why the kernel would mean something else in double, or NULL. */
const char *widen_hazard(const struct code *code, struct arena *arena);
/* Whether WIDTH_DOUBLE_WITH_LITERALS changes the value of a literal. */
bool widen_changes_literals(const struct code *code);
/* For a kernel without a hazard. */
struct instrumented_kernel widen(const struct code *code, enum width width, struct arena *arena);

/* Whether a float was stored to memory that has no shadow, and so was rounded. */
bool shadow_has_missed_store(const double *shadow);
/* An access's part, or NULL: a double for each four bytes, valid if it rounds to their float. */
const double *shadow_of(const struct code *code, const double *shadow, uint64_t access);
