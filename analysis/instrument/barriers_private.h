/* The shape of statements, for the files behind barriers.h. */
#pragma once

#include "analysis/instrument/barriers.h"
#include "analysis/instrument/patcher.h"
#include "analysis/instrument/varying.h"
#include "lib/util/util.h"

/* Whether the node stands in a block, or is the body of a loop or a branch of an `if`. */
bool node_is_statement(const struct syntax_node *node);
bool node_is_barrier(const struct syntax *syntax, const struct syntax_node *node);
/* Whether the node is an `if`, a loop or a switch whose condition varies. */
bool has_varying_condition(const bool *varying, const struct syntax_node *node);
