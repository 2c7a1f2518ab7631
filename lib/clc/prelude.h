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
 * To follow that where the extents of expressions matter. It turns as_float() and its kin into
 * functions, since libclang does not say where a macro inside another's argument ends.
 */
const char *prelude_for_expressions(struct arena *arena);
