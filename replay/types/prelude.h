#pragma once

#include "base/arena.h"
#include "store/records.h"

/*
 * What a device's compiler knows before the first line of a program: types, constants and the
 * device's macros. Clang's own header is not used, since it often is not installed with libclang.
 */
const char *prelude_for(const struct device *device, struct arena *arena);
