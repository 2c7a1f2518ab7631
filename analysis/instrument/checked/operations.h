/* The device functions that stand in for conversions, operators and built-in functions. */
#pragma once

#include "analysis/instrument/checked/checker.h"

struct checked_operation {
	/* Has the kind, the node, and the types of the lanes. */
	struct check check;
	/* The operator or function; of a conversion, its rounding suffix or "". */
	const char *name;
	/* Of the result, and of each operand. */
	unsigned lanes, operand_lanes[3];
};

/*
 * Adds the check, and defines its function if need be. Returns the beginning of a call, which the
 * operands and a closing parenthesis must follow.
 */
const char *checked_operation_call(struct checker *checker,
				   const struct checked_operation *operation);
