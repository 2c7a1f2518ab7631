/* Sees through casts, and through variables that are set once, to what an integer stands for. */
#pragma once

#include "analysis/instrument/checked/flow.h"

/* The expression without parentheses and conversions. */
const struct syntax_node *node_uncast(const struct syntax_node *node);
/*
 * As node_uncast(), but a variable that never changes stands for its initial value, and a parameter
 * for the argument of the function's only call.
 */
const struct syntax_node *node_resolved(const struct syntax *syntax,
					const struct syntax_node *node);
/* The value of a positive constant, or else 0. */
uint64_t node_constant(const struct syntax *syntax, const struct syntax_node *node);
/*
 * If the node resolves to a call of one of these work-item functions, separated by spaces: the
 * dimension that it asks for, which is 0 if it takes none. Otherwise -1.
 */
int node_dimension(const struct syntax *syntax, const struct syntax_node *node,
		   const char *functions);

/* Whether the node is a binary operation with one of these operators, separated by spaces. */
bool node_has_operator(const struct syntax *syntax, const struct syntax_node *node,
		       const char *operators);
/* Whether two expressions are spelled alike, apart from what node_uncast() removes. */
bool nodes_are_alike(const struct syntax *syntax, const struct syntax_node *a,
		     const struct syntax_node *b);

static inline bool node_is_within(const struct syntax_node *node, const struct syntax_node *outer)
{
	return node->begin >= outer->begin && node->end <= outer->end;
}
