/* Interprets statements. */
#include "analysis/order/work_item_private.h"

/*
 * A loop is widened once it has had this many iterations and the work-item has taken this many
 * steps.
 */
#define MAX_ITERATIONS 8
#define STEPS_FOR_ITERATIONS 2000

static struct item_value take_jump(struct interpreter *interp, unsigned jump)
{
	if (interp->may_have_jumped)
		interp->may_have_jumped |= jump;
	else
		interp->jumped |= jump;
	return unknown;
}

static struct item_value evaluate_all(struct interpreter *interp, const struct tree_node *node)
{
	for (size_t i = 0; i < node->child_count; i++) {
		struct item_value value = interp_evaluate(interp, &node->children[i]);

		if (node->kind != CXCursor_CompoundStmt)
			interp_escape(interp, value);
	}
	return unknown;
}

/*
 * Evaluates the loop's parts from `first` on as uncertain, until the values of its variables hold
 * for any number of further iterations.
 */
static void widen_loop(struct interpreter *interp, const struct tree_node *node, size_t first)
{
	uint64_t widenings;

	interp->may_have_jumped |= JUMP_BREAK;
	do {
		widenings = interp->widenings;
		for (size_t i = first; i < node->child_count; i++)
			interp_evaluate(interp, &node->children[i]);
	} while (widenings != interp->widenings && !interp->jumped);
}

/* `condition` and `step` may be NULL. Returns whether the loop has certainly ended. */
static bool run_iterations(struct interpreter *interp, const struct tree_node *condition,
			   const struct tree_node *body, const struct tree_node *step,
			   bool tests_first)
{
	for (unsigned iteration = 0;
	     (iteration < MAX_ITERATIONS || interp->steps < STEPS_FOR_ITERATIONS) &&
	     !interp->jumped;
	     iteration++) {
		struct item_value goes_on = number(1);

		if (condition && (iteration || tests_first))
			goes_on = interp_evaluate_condition(interp, condition);
		if (goes_on.kind != VALUE_INTEGER)
			return false;
		if (!goes_on.number)
			return true;
		if (interp->may_have_jumped)
			return false;
		interp_evaluate(interp, body);
		interp->jumped &= ~(unsigned)JUMP_CONTINUE;
		interp->may_have_jumped &= ~(unsigned)JUMP_CONTINUE;
		if (step)
			interp_evaluate(interp, step);
	}
	return interp->jumped;
}

static struct item_value run_loop(struct interpreter *interp, const struct tree_node *node)
{
	const unsigned own_jumps = JUMP_BREAK | JUMP_CONTINUE,
		       outer = interp->may_have_jumped & own_jumps;
	const struct tree_node *parts = node->children;
	bool has_known_parts = node->kind == CXCursor_ForStmt && node->number >= 0;
	bool has_start = has_known_parts && node->number & FOR_START, has_ended = false;
	size_t after_start = has_start ? 1 : 0;

	if (has_start)
		interp_evaluate(interp, parts);
	if (has_known_parts) {
		const struct tree_node *body = parts + node->child_count - 1;
		const struct tree_node *condition =
			node->number & FOR_CONDITION ? parts + after_start : NULL;
		const struct tree_node *step = node->number & FOR_STEP ? body - 1 : NULL;

		has_ended = run_iterations(interp, condition, body, step, true);
	} else if (node->kind == CXCursor_WhileStmt && node->child_count == 2) {
		has_ended = run_iterations(interp, parts, parts + 1, NULL, true);
	} else if (node->kind == CXCursor_DoStmt) {
		has_ended = run_iterations(interp, parts + 1, parts, NULL, false);
	}
	if (!has_ended)
		widen_loop(interp, node, after_start);
	interp->jumped &= ~own_jumps;
	interp->may_have_jumped = (interp->may_have_jumped & ~own_jumps) | outer;
	return unknown;
}

/*
 * The index of the statement at which a switch's body is entered: `child_count` if there is none,
 * SIZE_MAX if it is unknown.
 */
static size_t find_case(struct interpreter *interp, const struct tree_node *body, int64_t selector)
{
	size_t fallback = body->child_count;

	for (size_t i = 0; i < body->child_count; i++)
		for (const struct tree_node *label = &body->children[i];
		     label->kind == CXCursor_CaseStmt || label->kind == CXCursor_DefaultStmt;
		     label = &label->children[label->child_count - 1]) {
			if (label->kind == CXCursor_DefaultStmt) {
				fallback = i;
				continue;
			}

			struct item_value value = interp_evaluate(interp, label->children);
			if (value.kind != VALUE_INTEGER || label->child_count != 2)
				return SIZE_MAX;
			if (value.number == selector)
				return i;
		}
	return fallback;
}

static struct item_value evaluate_switch(struct interpreter *interp, const struct tree_node *node)
{
	const struct tree_node *body = node->children + node->child_count - 1;
	unsigned outer = interp->may_have_jumped & JUMP_BREAK;
	struct item_value selector = interp_evaluate(interp, node->children);
	size_t first = selector.kind == VALUE_INTEGER && body->kind == CXCursor_CompoundStmt
			       ? find_case(interp, body, selector.number)
			       : SIZE_MAX;

	if (first == SIZE_MAX)
		interp_evaluate_uncertain(interp, body);
	for (size_t i = first; i < body->child_count; i++)
		interp_evaluate(interp, &body->children[i]);
	interp->jumped &= ~(unsigned)JUMP_BREAK;
	interp->may_have_jumped = (interp->may_have_jumped & ~(unsigned)JUMP_BREAK) | outer;
	return unknown;
}

static void set_result(struct interpreter *interp, struct item_value value)
{
	if (interp->result.is_set)
		value = interp_join(interp, interp->result.value, value);
	interp->result = (struct binding){value, .is_set = true};
}

struct item_value interp_evaluate_statement(struct interpreter *interp,
					    const struct tree_node *node)
{
	switch (node->kind) {
	case CXCursor_IfStmt:
		return interp_evaluate_choice(interp, node);
	case CXCursor_SwitchStmt:
		return evaluate_switch(interp, node);
	case CXCursor_WhileStmt:
	case CXCursor_DoStmt:
	case CXCursor_ForStmt:
		return run_loop(interp, node);
	case CXCursor_ContinueStmt:
		return take_jump(interp, JUMP_CONTINUE);
	case CXCursor_BreakStmt:
		return take_jump(interp, JUMP_BREAK);
	case CXCursor_ReturnStmt:
		if (node->child_count)
			set_result(interp,
				   interp_evaluate(interp, &node->children[node->child_count - 1]));
		return take_jump(interp, JUMP_RETURN);
	case CXCursor_GotoStmt:
	case CXCursor_AsmStmt:
		interp->jumped = JUMP_GIVE_UP;
		return unknown;
	default:
		return evaluate_all(interp, node);
	}
}
