/* Follows a pointer parameter through variables and calls, to see what else it is used as. */
#pragma once

#include <jansson.h>

#include "replay/types/libclang.h"

/*
 * Adds to `description`: "cast", whether it is ever cast to another type; "reinterpreted", whether
 * a struct or vector behind it may be written as something else; "bytewise", whether it is used or
 * offset as bytes; "cast_to", the layouts that it is cast to, other than single bytes. A pointer
 * that goes into an integer or into memory may come back as any other, so it counts as cast.
 */
void casts_describe(CXCursor function, CXCursor parameter, json_t *description);
