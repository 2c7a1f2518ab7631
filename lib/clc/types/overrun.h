/* What the source alone shows about a store that could run from a member into padding. */
#pragma once

#include <jansson.h>

#include "lib/clc/libclang.h"

/*
 * The variable of a loop such as `for (int k = 0; k < 5; k++)`, and the limit that it stays below.
 */
struct loop_counter {
	CXCursor variable;
	long long limit;
	const struct loop_counter *outer;
};

/* `variable` is zeroed unless the statement is such a loop. */
struct loop_counter loop_counter_of(CXCursor statement, const struct loop_counter *outer);
/* Whether an index is sure to be within its array. For a pointer, only the index 0 is. */
bool subscript_is_in_bounds(CXCursor subscript, const struct loop_counter *counters);
/*
 * Whether the member that an expression names is directly followed by a gap in its struct, and that
 * struct is one of `layouts` or lies within one.
 */
bool member_precedes_gap(CXCursor member, const json_t *layouts);
/*
 * Whether an expression shows a struct that lies within `layouts` as another type, through which
 * its gaps can be written: as another member of a union, or by the cast of a pointer to the struct.
 */
bool overlays_struct(CXCursor expression, CXCursor operand, const json_t *layouts);
