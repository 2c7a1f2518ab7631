/* The values that work_item.c computes with, and the operations on them that have no effects. */
#pragma once

#include "lib/clc/kernel_tree.h"

struct value {
	enum {
		UNKNOWN,
		NUMBER,
		/* A float. It is only compared and converted, since devices round differently. */
		REAL,
		/* A struct or a vector. */
		BYTES,
		/* `number` bytes into `argument`; or anywhere in it. */
		ADDRESS,
		ANY_ADDRESS,
	} kind;
	union {
		int64_t number;
		double real;
	};
	size_t argument;
	struct bytes bytes;
};

static const struct value unknown;

static inline struct value number(int64_t value)
{
	return (struct value){NUMBER, .number = value};
}

static inline bool is_address(struct value value)
{
	return value.kind >= ADDRESS;
}

/* The value of `type` that starts `offset` bytes into `bytes`, which must outlive that value. */
struct value value_in(const struct tree_node *type, struct bytes bytes, uint64_t offset);
/* For any value but an address. */
struct value value_convert(const struct tree_node *to, struct value value);
/* Applies a binary operator, or the operator of an update. */
struct value value_calculate(const struct tree_node *node, struct value a, struct value b);
/* The result of a built-in function, for the work-item at `position` of the range. */
struct value value_of_built_in(const struct tree_node *call, const struct value values[3],
			       const struct launch *range, const uint64_t *position);
