/* Calls and assignments, and the values that they make differ between work-items. */
#pragma once

#include "analysis/instrument/checked/flow.h"

/* The function whose body holds the node. */
const struct syntax_function *function_of(const struct syntax *syntax,
					  const struct syntax_node *node);
/* The function of the program that the node calls, or NULL. */
const struct syntax_function *callee_of(const struct syntax *syntax,
					const struct syntax_node *node);
/* Whether the node is `a = b` or `a += b`, with any operator. */
bool node_is_assignment(const struct syntax *syntax, const struct syntax_node *node);

/*
 * For each node by its number: whether its value is computed from a work-item's id. This follows
 * assignments, arguments and results, but neither memory nor control flow, so it is only a guess.
 */
bool *find_varying_nodes(const struct syntax *syntax, struct arena *arena);
