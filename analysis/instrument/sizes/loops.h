/* The loops by which kernels fold the values of a work-group or a sub-group. */
#pragma once

#include "analysis/instrument/sizes/resolve.h"

/* for (counter = start; condition; counter step) body */
struct counting_loop {
	/* NULL if the node is no such loop. */
	const struct syntax_node *counter;
	const struct syntax_node *start, *condition, *body;
	bool halves, doubles;
	/* What the step adds, if that is a constant. */
	uint64_t increment;
};

struct counting_loop counting_loop_of(const struct syntax *syntax, const struct syntax_node *node);
/* If the expression is `x / 2` or `x >> 1`: x. Otherwise NULL. */
const struct syntax_node *halved_operand(const struct syntax *syntax,
					 const struct syntax_node *node);
