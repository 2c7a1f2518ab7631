/* The state of the interpreter, and the functions that its parts share. */
#pragma once

#include "analysis/order/item_value.h"
#include "analysis/order/work_item.h"

struct binding {
	struct item_value value;
	/* An exposed variable has had its address taken, and so can change unseen. */
	bool is_set, is_address_taken;
};

/* Ways to leave the straight path. */
enum {
	JUMP_BRANCH = 1,
	JUMP_CONTINUE = 2,
	JUMP_BREAK = 4,
	JUMP_RETURN = 8,
	/* The work-item is not followed any further. */
	JUMP_GIVE_UP = 16,
};

struct interpreter {
	const struct work_item *item;
	struct binding *variables, result;
	/* The way that the work-item has taken, and those that it may have taken. */
	unsigned left, may_have_left;
	uint64_t steps, depth;
	/* Counts the times that a variable became less well known. */
	uint64_t widenings;
	struct arena *arena;
};

struct item_value interp_escape(struct interpreter *interp, struct item_value value);
struct item_value interp_join(struct interpreter *interp, struct item_value a, struct item_value b);
void interp_assign(struct interpreter *interp, struct binding *variable, struct item_value value);
struct item_value interp_evaluate_uncertain(struct interpreter *interp,
					    const struct tree_node *node);
struct item_value interp_evaluate_condition(struct interpreter *interp,
					    const struct tree_node *node);
struct item_value interp_evaluate_choice(struct interpreter *interp, const struct tree_node *node);
struct item_value interp_call_function(struct interpreter *interp, const struct tree_node *function,
				       const struct item_value *values, size_t count);
struct item_value interp_evaluate(struct interpreter *interp, const struct tree_node *node);
struct binding *interp_variable_of(struct interpreter *interp, const struct tree_node *node);
struct item_value interp_evaluate_node(struct interpreter *interp, const struct tree_node *node);
struct item_value interp_evaluate_statement(struct interpreter *interp,
					    const struct tree_node *node);
