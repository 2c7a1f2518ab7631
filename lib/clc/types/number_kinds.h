/* Sets of the kinds of number, as bit masks. Signed and unsigned integers are one kind. */
#pragma once

#include "lib/clc/types/type.h"

enum {
	/* Within the integers and within the floats, the bits are in proportion to the sizes. */
	KIND_INT8 = 1 << 0,
	KIND_INT16 = 1 << 1,
	KIND_INT32 = 1 << 2,
	KIND_INT64 = 1 << 3,
	KIND_HALF = 1 << 4,
	KIND_FLOAT = 1 << 5,
	KIND_DOUBLE = 1 << 6,
	KIND_POINTER = 1 << 7,
	/* Some member of a struct holds the bits of another kind than it is declared as. */
	KIND_DISGUISED = 1 << 8,
	/*
	 * Only together with a kind of float: the bits may have been copied unchanged from an
	 * argument or an integer.
	 */
	KIND_COPIED = 1 << 9,

	KINDS_INTEGER = KIND_INT8 | KIND_INT16 | KIND_INT32 | KIND_INT64,
	KINDS_REAL = KIND_HALF | KIND_FLOAT | KIND_DOUBLE,
};

/* `size` is 1, 2, 4 or 8. */
static inline unsigned kind_of_leaf(enum type_kind kind, uint64_t size)
{
	if (kind == TYPE_POINTER)
		return KIND_POINTER;
	return kind == TYPE_FLOAT ? KIND_HALF * (unsigned)size / 2 : KIND_INT8 * (unsigned)size;
}

static inline bool is_one_kind(unsigned kinds)
{
	return kinds && !(kinds & (kinds - 1));
}

/* The type of a single kind, signed if it is an integer; NULL if the kind is not a number. */
static inline const struct type *type_of_kind(unsigned kind)
{
	if (kind & KINDS_REAL)
		return type_scalar(TYPE_FLOAT, (uint64_t)kind / KIND_HALF * 2);
	if (kind & KINDS_INTEGER)
		return type_scalar(TYPE_SIGNED, kind / KIND_INT8);
	return NULL;
}
