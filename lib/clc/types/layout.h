/* A type as JSON, in which form it travels from libclang's process to the caller's. */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"
#include "lib/clc/types/type.h"

/*
 * Runs in libclang's process. Returns a JSON null for void, and for a type whose layout cannot be
 * relied on.
 */
json_t *layout_describe(CXType type);
/*
 * Runs in libclang's process. Returns the kinds of number (see number_kinds.h) in a value of the
 * type.
 */
unsigned layout_kinds(CXType type);
/*
 * Returns NULL for a JSON null, and for a layout that contradicts itself or exceeds the limits of
 * type.h.
 */
const struct type *layout_read(const json_t *layout, struct arena *arena);
