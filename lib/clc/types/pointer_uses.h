/* Follows a pointer parameter through variables and calls, to see what else it is used as. */
#pragma once

#include <jansson.h>

#include "lib/clc/types/provenance.h"

/*
 * Adds to `description`, the parameter's object in the outline:
 *
 *   cast                   the pointer is ever cast to another type
 *   cast_to                the layouts that it is cast to, other than single bytes
 *   bytewise               the memory is used, or the pointer is offset, as bytes
 *   reinterpreted          a struct or vector in the memory may be written as something else
 *   stores_structs         whole structs with padding may be stored there, which changes their gaps
 *   may_overrun            a change in a struct's gaps may come from a store past a member. With
 *                          `stores_structs`, that needs a store at an unknown offset from a member
 *                          before a gap, in a struct of such a type in any address space
 *   stored                 the kinds of number (see number_kinds.h) that may be stored there
 *   copies                 floats of an argument may be stored there unchanged
 *   stores_wrong_kind      one kind of number may be stored where a struct has another
 *   loads_foreign_pointer  a member that points to another type is loaded from there
 *   loads_pointers         any pointer, or a whole struct, may be loaded from there
 *
 * A pointer that escapes into an integer or into memory may come back as any other pointer, so it
 * counts as cast.
 */
void pointer_uses_describe(CXCursor function, CXCursor parameter,
			   const struct provenance *provenance, json_t *description);
