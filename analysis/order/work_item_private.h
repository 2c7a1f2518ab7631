/* The state of the interpreter, and the functions that its parts share. */
#pragma once

#include "analysis/order/item_value.h"
#include "analysis/order/work_item.h"

/* What is known of a private variable, or of the result of a function. */
struct binding {
	struct item_value value;
	/* A variable whose address has been taken can change unseen. */
	bool is_set, is_address_taken;
};

/* Why the statements that follow may not be executed. */
enum {
	/* They are in a branch whose condition is unknown. */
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
	/*
	 * The jump that the work-item has certainly taken, and the jumps that it may have taken.
	 * Statements are skipped after the first kind, and are uncertain after the second.
	 */
	unsigned jumped, may_have_jumped;
	uint64_t steps, depth;
	/* Counts the assignments that changed the kind of a variable's value. */
	uint64_t widenings;
	struct arena *arena;
};

/* Evaluates any node, within the limits on steps and depth. A statement has an unknown value. */
struct item_value interp_evaluate(struct interpreter *interp, const struct tree_node *node);
/* Evaluates a node that the work-item may or may not execute. */
struct item_value interp_evaluate_uncertain(struct interpreter *interp,
					    const struct tree_node *node);
/* The result is an integer if the condition is known. */
struct item_value interp_evaluate_condition(struct interpreter *interp,
					    const struct tree_node *node);
/* For `if` and `?:`. */
struct item_value interp_evaluate_choice(struct interpreter *interp, const struct tree_node *node);
struct item_value interp_call_function(struct interpreter *interp, const struct tree_node *function,
				       const struct item_value *values, size_t count);

/*
 * If `value` is an address, notes that its argument may be touched: the address is used, or goes
 * where it cannot be followed. Always returns the unknown value.
 */
struct item_value interp_escape(struct interpreter *interp, struct item_value value);
/* A value that stands for both `a` and `b`. */
struct item_value interp_join(struct interpreter *interp, struct item_value a, struct item_value b);
/* Returns NULL for a variable that is not followed, such as an array or one in local memory. */
struct binding *interp_variable_of(struct interpreter *interp, const struct tree_node *node);
/* `variable` may be NULL. */
void interp_assign(struct interpreter *interp, struct binding *variable, struct item_value value);

/* Dispatches on the kind of an expression, and passes other nodes on as statements. */
struct item_value interp_evaluate_node(struct interpreter *interp, const struct tree_node *node);
struct item_value interp_evaluate_statement(struct interpreter *interp,
					    const struct tree_node *node);
