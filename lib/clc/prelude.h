/*
 * The declarations and macros that stand in for a device's own headers when libclang parses a
 * source.
 */
#pragma once

#include "lib/base/arena.h"
#include "lib/store/records.h"

/* The macro that stands in for -cl-std=CL3.1. */
#define PRELUDE_VERSION_3_1 "__cldiverge_version_3_1"

/*
 * What a device's compiler knows before the first line of a program: types, constants and the
 * device's macros. Clang's own header is not used, since it often is not installed with libclang.
 */
const char *prelude_for(const struct device *device, struct arena *arena);
/*
 * Goes after prelude_for() where the extents of expressions matter. It turns as_float() and its kin
 * from macros into functions, since libclang does not say where a macro ends inside the argument of
 * another.
 */
const char *prelude_for_expressions(struct arena *arena);
