/* A type as JSON, in which form it travels from the parser's process. */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"
#include "lib/clc/types/type.h"

/* Needs libclang. A null for void, and for what has no layout that can be relied on. */
json_t *layout_describe(CXType type);
/* Needs libclang. The kinds of number (see kinds.h) that a value of the type has. */
unsigned layout_kinds(CXType type);
/* NULL for a null, and for a layout that contradicts itself or exceeds the limits of type.h. */
const struct type *layout_read(const json_t *layout, struct arena *arena);
