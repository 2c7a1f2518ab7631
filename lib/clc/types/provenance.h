/*
 * What kind of number each store of a program really stores. `out[i] = as_float(id)` stores an
 * integer, and the atomic_cmpxchg() that adds to a float stores a float.
 */
#pragma once

#include "lib/clc/libclang.h"
#include "lib/util/map.h"

struct provenance {
	/* By the hash of a cursor. A collision merges two entries, which only adds kinds. */
	struct map variables, stores;
	/* The program reads a lane, a member or an item of floats as an integer. */
	bool reads_integers;
};

/* Analyses the kernels and the functions that they call. */
void provenance_find(struct provenance *provenance, const CXCursor *kernels, size_t count);
void provenance_free(struct provenance *provenance);
/*
 * The kinds (see number_kinds.h) that an operator, or a call of a built-in function, stores into an
 * lvalue of the given type. A constant zero has no kind, since its bits are the same in all.
 */
unsigned provenance_of_store(const struct provenance *provenance, CXCursor store, CXType lvalue);
