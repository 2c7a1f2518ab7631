/* A type as JSON, in which form it travels from the parser's process. */
#pragma once

#include <jansson.h>

#include "replay/types/libclang.h"
#include "replay/types/type.h"

/* Needs libclang. A null for void, and for what has no layout that can be relied on. */
json_t *layout_describe(CXType type);
/* NULL for a null, and for a layout that contradicts itself or exceeds the limits of type.h. */
const struct type *layout_read(const json_t *layout, struct arena *arena);
