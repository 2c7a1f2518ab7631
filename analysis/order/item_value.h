/*
 * The abstract values of the interpreter in work_item.h, and the operations on them that have no
 * side effects.
 */
#pragma once

#include "lib/clc/kernel_tree.h"

struct item_value {
	enum {
		VALUE_UNKNOWN,
		VALUE_INTEGER,
		/*
		 * A float is only compared, negated and converted, since devices round arithmetic
		 * differently.
		 */
		VALUE_FLOAT,
		/* A struct or a vector. */
		VALUE_BYTES,
		/* An address `number` bytes into `argument`. */
		VALUE_ADDRESS,
		/* An address at an unknown offset in `argument`. */
		VALUE_ANY_ADDRESS,
	} kind;
	union {
		int64_t number;
		double real;
	};
	size_t argument;
	struct bytes bytes;
};

static const struct item_value unknown;

static inline struct item_value number(int64_t value)
{
	return (struct item_value){VALUE_INTEGER, .number = value};
}

static inline bool is_address(struct item_value value)
{
	return value.kind >= VALUE_ADDRESS;
}

/* The value of `type` that starts `offset` bytes into `bytes`, which must outlive that value. */
struct item_value item_value_read(const struct tree_node *type, struct bytes bytes,
				  uint64_t offset);
/* Converts a value that is not an address to the type of the node `to`. */
struct item_value item_value_convert(const struct tree_node *to, struct item_value value);
/* Applies a binary operator, or the operator of a compound assignment or an increment. */
struct item_value item_value_calculate(const struct tree_node *node, struct item_value a,
				       struct item_value b);
/* The result of a built-in function, for the work-item at `position` of the range. */
struct item_value item_value_of_builtin(const struct tree_node *call,
					const struct item_value values[3],
					const struct launch *range, const uint64_t *position);
