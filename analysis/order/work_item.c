#include "analysis/order/work_item.h"

#include <stdlib.h>

#include "analysis/order/item_value.h"
#include "lib/util/util.h"

#define MAX_STEPS 20000
#define MAX_DEPTH 400
/* After so many turns and so many steps in all, a loop is taken to go on for an unknown time. */
#define MAX_ITERATIONS 8
#define STEPS_FOR_ITERATIONS 2000
/* The largest struct that is fetched from memory. */
#define MAX_BYTES 256

struct binding {
	struct item_value value;
	/* An exposed variable has had its address taken, and so can change unseen. */
	bool is_set, is_address_taken;
};

/* What an assignment or a load names: a variable, or else memory. */
struct lvalue {
	struct binding *variable;
	/* In memory; or with `is_member`, an offset in the variable. */
	struct item_value address;
	bool is_member;
	/* For some lanes of a vector: the size of the vector, and of one lane. */
	uint64_t vector_size, lane_size;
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

static struct item_value evaluate(struct interpreter *interp, const struct tree_node *node);

/* Notes that an address is used, or goes where it cannot be followed. */
static struct item_value escape(struct interpreter *interp, struct item_value value)
{
	if (is_address(value) && interp->item->may_touch)
		interp->item->may_touch[value.argument] = true;
	return unknown;
}

static struct item_value join(struct interpreter *interp, struct item_value a, struct item_value b)
{
	if (a.kind == b.kind && a.number == b.number && a.argument == b.argument &&
	    a.bytes.data == b.bytes.data)
		return a;
	if (is_address(a) && is_address(b) && a.argument == b.argument)
		return (struct item_value){VALUE_ANY_ADDRESS, .argument = a.argument};
	escape(interp, a);
	return escape(interp, b);
}

static void assign(struct interpreter *interp, struct binding *variable, struct item_value value)
{
	if (!variable || variable->is_address_taken) {
		escape(interp, value);
		return;
	}
	if (variable->is_set && interp->may_have_left)
		value = join(interp, variable->value, value);
	interp->widenings += !variable->is_set || variable->value.kind != value.kind;
	*variable = (struct binding){value, .is_set = true};
}

static struct item_value convert(struct interpreter *interp, const struct tree_node *to,
				 struct item_value value)
{
	if (!is_address(value))
		return item_value_convert(to, value);
	return to->type >= TREE_POINTER || !to->type ? value
	       : to->type == TREE_BOOL		     ? number(1)
						     : escape(interp, value);
}

static struct item_value add_offset(struct item_value address, struct item_value count,
				    uint64_t stride)
{
	if (!is_address(address))
		return unknown;
	if (address.kind != VALUE_ADDRESS || count.kind != VALUE_INTEGER || !stride)
		return (struct item_value){VALUE_ANY_ADDRESS, .argument = address.argument};
	address.number = (int64_t)((uint64_t)address.number + (uint64_t)count.number * stride);
	return address;
}

static struct item_value apply_operator(struct interpreter *interp, const struct tree_node *node,
					struct item_value a, struct item_value b)
{
	struct item_value count = is_address(a) ? b : a;

	if (node->type >= TREE_POINTER &&
	    (tree_node_begins(node, "+") || tree_node_begins(node, "-")))
		return add_offset(is_address(a) ? a : b, count,
				  tree_node_begins(node, "+") ? node->item_size : -node->item_size);
	escape(interp, a);
	escape(interp, b);
	return item_value_calculate(node, a, b);
}

static struct binding *variable_of(struct interpreter *interp, const struct tree_node *node)
{
	return node->number < 0 ? NULL : &interp->variables[node->number];
}

static struct lvalue locate(struct interpreter *interp, const struct tree_node *node);

static struct lvalue locate_member(struct interpreter *interp, const struct tree_node *node)
{
	const struct tree_node *whole = node->children;
	struct lvalue lvalue = whole->type >= TREE_POINTER
				       ? (struct lvalue){.address = evaluate(interp, whole)}
				       : locate(interp, whole);

	if (lvalue.variable) {
		bool is_placed = node->number >= 0 && (!lvalue.is_member || lvalue.address.kind);

		lvalue.address = is_placed ? number(lvalue.address.number + node->number) : unknown;
		lvalue.is_member = true;
	} else if (whole->type == TREE_VECTOR && (node->number < 0 || lvalue.lane_size)) {
		lvalue.vector_size = MAX(lvalue.vector_size, whole->size);
		lvalue.lane_size = whole->item_size;
	} else {
		lvalue.address =
			add_offset(lvalue.address, number(node->number), node->number >= 0);
	}
	return lvalue;
}

/* An expression that names no place is evaluated for what it does. */
static struct lvalue locate(struct interpreter *interp, const struct tree_node *node)
{
	const struct tree_node *operands = node->children;

	if (node->kind == CXCursor_DeclRefExpr)
		return (struct lvalue){.variable = variable_of(interp, node)};
	if (node->kind == CXCursor_ParenExpr)
		return locate(interp, operands);
	if (node->kind == CXCursor_UnaryOperator && tree_node_is(node, "*"))
		return (struct lvalue){.address = evaluate(interp, operands)};
	if (node->kind == CXCursor_MemberRefExpr && node->child_count)
		return locate_member(interp, node);
	if (node->kind != CXCursor_ArraySubscriptExpr) {
		escape(interp, evaluate(interp, node));
		return (struct lvalue){0};
	}

	struct item_value index = evaluate(interp, operands + 1);
	escape(interp, index);
	if (operands->type == TREE_VECTOR)
		return locate_member(interp, node);
	return (struct lvalue){
		.address = add_offset(evaluate(interp, operands), index, operands->item_size)};
}

/* One piece of `size` bytes is read within the `span` bytes at an address. */
static void note_read(struct interpreter *interp, struct item_value address, uint64_t span,
		      uint64_t size)
{
	const struct work_item *item = interp->item;

	escape(interp, address);
	if (!is_address(address) || !item->visit || interp->may_have_left || interp->left)
		return;

	uint64_t whole = item->launch->arguments[address.argument].size;
	uint64_t start = address.kind == VALUE_ADDRESS ? (uint64_t)address.number : 0;
	if (address.kind != VALUE_ADDRESS)
		span = whole;
	if (start < whole && span <= whole - start)
		item->visit(item->context,
			    (struct certain_read){address.argument, start, start + span, size});
}

static struct item_value take_address(struct interpreter *interp, struct lvalue lvalue)
{
	if (lvalue.variable) {
		assign(interp, lvalue.variable, escape(interp, lvalue.variable->value));
		lvalue.variable->is_address_taken = true;
	}
	return lvalue.variable || lvalue.lane_size ? escape(interp, lvalue.address)
						   : lvalue.address;
}

static struct item_value fetch(struct interpreter *interp, const struct tree_node *node,
			       struct item_value address)
{
	const struct work_item *item = interp->item;

	if (!item->fetch || address.kind != VALUE_ADDRESS || node->size > MAX_BYTES ||
	    interp->may_have_left)
		return unknown;

	void *data = must(arena_alloc(interp->arena, 1, node->size));
	return item->fetch(item->context, address.argument, (uint64_t)address.number, data,
			   node->size)
		       ? item_value_read(node, (struct bytes){data, node->size}, 0)
		       : unknown;
}

static struct item_value load(struct interpreter *interp, const struct tree_node *node,
			      struct lvalue lvalue)
{
	if (lvalue.variable && !lvalue.is_member)
		return lvalue.variable->value;
	if (node->type == TREE_ARRAY)
		return take_address(interp, lvalue);
	if (lvalue.variable)
		return lvalue.address.kind ? item_value_read(node, lvalue.variable->value.bytes,
							     (uint64_t)lvalue.address.number)
					   : unknown;
	escape(interp, lvalue.address);
	if (lvalue.lane_size) {
		note_read(interp, lvalue.address, lvalue.vector_size, lvalue.lane_size);
	} else if (node->size) {
		note_read(interp, lvalue.address, node->size, node->size);
		return fetch(interp, node, lvalue.address);
	}
	return unknown;
}

/* Takes a path that the work-item need not take. */
static struct item_value evaluate_uncertain(struct interpreter *interp,
					    const struct tree_node *node)
{
	unsigned before = interp->may_have_left & JUMP_BRANCH;

	interp->may_have_left |= JUMP_BRANCH;

	struct item_value value = evaluate(interp, node);
	interp->may_have_left = (interp->may_have_left & ~(unsigned)JUMP_BRANCH) | before;
	return value;
}

static struct item_value evaluate_condition(struct interpreter *interp,
					    const struct tree_node *node)
{
	struct item_value value = evaluate(interp, node);

	return is_address(value)	   ? number(1)
	       : value.kind == VALUE_FLOAT ? number(value.real != 0)
					   : value;
}

/* For `if` and `?:`. */
static struct item_value evaluate_choice(struct interpreter *interp, const struct tree_node *node)
{
	struct item_value condition = evaluate_condition(interp, node->children), values[2] = {0};

	for (size_t i = 1; i < node->child_count && i <= 2; i++)
		if (condition.kind != VALUE_INTEGER)
			values[i - 1] = evaluate_uncertain(interp, &node->children[i]);
		else if ((condition.number != 0) == (i == 1))
			return evaluate(interp, &node->children[i]);
	return join(interp, values[0], values[1]);
}

static struct item_value evaluate_logic(struct interpreter *interp, const struct tree_node *node)
{
	bool decisive = tree_node_is(node, "||");
	struct item_value left = evaluate_condition(interp, node->children);

	if (left.kind == VALUE_INTEGER && (left.number != 0) == decisive)
		return number(decisive);

	struct item_value right =
		(left.kind == VALUE_INTEGER ? evaluate_condition
					    : evaluate_uncertain)(interp, node->children + 1);
	if (right.kind == VALUE_INTEGER &&
	    (left.kind == VALUE_INTEGER || (right.number != 0) == decisive))
		return number(right.number != 0);
	return unknown;
}

/* For an assignment, an update, an increment, and any operator that could be one of these. */
static struct item_value evaluate_assignment(struct interpreter *interp,
					     const struct tree_node *node)
{
	struct item_value right =
		node->child_count > 1 ? evaluate(interp, node->children + 1) : number(1);
	struct lvalue lvalue = locate(interp, node->children);
	struct item_value old =
		tree_node_is(node, "=") ? unknown : load(interp, node->children, lvalue);
	struct item_value value =
		tree_node_is(node, "=") ? right : apply_operator(interp, node, old, right);

	escape(interp, lvalue.address);
	assign(interp, lvalue.variable, lvalue.is_member ? escape(interp, value) : value);
	return node->kind == TREE_POSTFIX ? old : value;
}

static struct item_value evaluate_binary(struct interpreter *interp, const struct tree_node *node)
{
	if (tree_node_is(node, "&&") || tree_node_is(node, "||"))
		return evaluate_logic(interp, node);
	if (tree_node_is(node, "="))
		return evaluate_assignment(interp, node);
	if (*node->word) {
		struct item_value left = evaluate(interp, node->children);

		return apply_operator(interp, node, left, evaluate(interp, node->children + 1));
	}

	/* An unknown operator may assign, or may leave out its right operand. */
	struct lvalue lvalue = locate(interp, node->children);
	escape(interp, lvalue.address);
	assign(interp, lvalue.variable,
	       lvalue.variable ? escape(interp, lvalue.variable->value) : unknown);
	return escape(interp, (node->type == TREE_SIGNED ? evaluate_uncertain
							 : evaluate)(interp, node->children + 1));
}

static struct item_value evaluate_unary(struct interpreter *interp, const struct tree_node *node)
{
	if (tree_node_is(node, "*"))
		return load(interp, node, locate(interp, node));
	if (tree_node_is(node, "++") || tree_node_is(node, "--"))
		return evaluate_assignment(interp, node);
	if (tree_node_is(node, "&"))
		return take_address(interp, locate(interp, node->children));
	if (!*node->word)
		return escape(interp, take_address(interp, locate(interp, node->children)));

	struct item_value value =
		(tree_node_is(node, "!") ? evaluate_condition : evaluate)(interp, node->children);
	if (value.kind == VALUE_FLOAT && tree_node_is(node, "-"))
		return (struct item_value){VALUE_FLOAT, .real = -value.real};
	if (value.kind != VALUE_INTEGER)
		return escape(interp, value);
	return tree_node_is(node, "!") ? number(!value.number)
	       : tree_node_is(node, "-")
		       ? convert(interp, node, number((int64_t) - (uint64_t)value.number))
	       : tree_node_is(node, "~") ? convert(interp, node, number(~value.number))
					 : unknown;
}

static struct item_value call_builtin(struct interpreter *interp,
				      const struct tree_node *evaluate_call,
				      const struct item_value *values, size_t count)
{
	const struct work_item *item = interp->item;

	if (item->images && is_address(values[0]) && tree_node_is(evaluate_call, "get_image_width"))
		return number((int64_t)item->images[values[0].argument].width);
	if (item->images && is_address(values[0]) &&
	    tree_node_is(evaluate_call, "get_image_height"))
		return number((int64_t)item->images[values[0].argument].height);
	/* The first element that is copied stands for all. */
	if (tree_node_begins(evaluate_call, "async_work_group_") && count >= 4 &&
	    values[2].kind == VALUE_INTEGER && values[2].number > 0 &&
	    evaluate_call->children[2].item_size)
		note_read(interp, values[1], evaluate_call->children[2].item_size,
			  evaluate_call->children[2].item_size);
	if (tree_node_begins(evaluate_call, "read_image"))
		note_read(interp, add_offset(values[0], unknown, 0), 0, 0);
	if (tree_node_begins(evaluate_call, "vload") &&
	    !tree_node_begins(evaluate_call, "vloada") && count == 2) {
		uint64_t lane = evaluate_call->children[2].item_size;
		uint64_t lanes = strtoul(
			evaluate_call->word + strcspn(evaluate_call->word, "123456789"), NULL, 10);

		if (lane)
			note_read(interp, add_offset(values[1], values[0], lane * MAX(lanes, 1)),
				  lane, lane);
	}
	for (size_t i = 0; i < count; i++)
		escape(interp, values[i]);
	return item_value_of_builtin(evaluate_call, values, &item->launch->launch, item->position);
}

static struct item_value call_function(struct interpreter *interp, const struct tree_node *function,
				       const struct item_value *values, size_t count)
{
	struct binding outer = interp->result;
	unsigned may_have_left = interp->may_have_left;

	if (function->child_count != count + 1) {
		interp->left = JUMP_GIVE_UP;
		return unknown;
	}
	for (size_t i = 0; i < count; i++)
		assign(interp, variable_of(interp, &function->children[i]), values[i]);
	interp->result = (struct binding){0};
	evaluate(interp, &function->children[count]);

	struct item_value result = interp->result.value;
	interp->result = outer;
	interp->left &= JUMP_GIVE_UP;
	interp->may_have_left = may_have_left;
	return result;
}

/* The first child names the function. */
static struct item_value evaluate_call(struct interpreter *interp, const struct tree_node *node)
{
	SCOPED_ARENA(arena);
	size_t count = node->child_count - (node->child_count > 0);
	struct item_value *values = must(arena_alloc(&arena, MAX(count, 3), sizeof *values));

	for (size_t i = 0; i < count; i++)
		values[i] = evaluate(interp, &node->children[i + 1]);
	if (node->number < 0)
		return call_builtin(interp, node, values, count);
	return call_function(interp, &interp->item->tree->functions[node->number], values, count);
}

static struct item_value take_jump(struct interpreter *interp, unsigned jump)
{
	if (interp->may_have_left)
		interp->may_have_left |= jump;
	else
		interp->left |= jump;
	return unknown;
}

static struct item_value evaluate_all(struct interpreter *interp, const struct tree_node *node)
{
	for (size_t i = 0; i < node->child_count; i++) {
		struct item_value value = evaluate(interp, &node->children[i]);

		if (node->kind != CXCursor_CompoundStmt)
			escape(interp, value);
	}
	return unknown;
}

/* Runs a loop's parts in doubt, until its variables stand for all the turns that may follow. */
static void widen_loop(struct interpreter *interp, const struct tree_node *node, size_t first)
{
	uint64_t widenings;

	interp->may_have_left |= JUMP_BREAK;
	do {
		widenings = interp->widenings;
		for (size_t i = first; i < node->child_count; i++)
			evaluate(interp, &node->children[i]);
	} while (widenings != interp->widenings && !interp->left);
}

/* `condition` and `step` may be NULL. Returns whether the loop has certainly ended. */
static bool run_iterations(struct interpreter *interp, const struct tree_node *condition,
			   const struct tree_node *body, const struct tree_node *step,
			   bool tests_first)
{
	for (unsigned iteration = 0;
	     (iteration < MAX_ITERATIONS || interp->steps < STEPS_FOR_ITERATIONS) && !interp->left;
	     iteration++) {
		struct item_value goes_on = condition && (iteration || tests_first)
						    ? evaluate_condition(interp, condition)
						    : number(1);

		if (goes_on.kind != VALUE_INTEGER || !goes_on.number)
			return goes_on.kind == VALUE_INTEGER;
		if (interp->may_have_left)
			return false;
		evaluate(interp, body);
		interp->left &= ~(unsigned)JUMP_CONTINUE;
		interp->may_have_left &= ~(unsigned)JUMP_CONTINUE;
		if (step)
			evaluate(interp, step);
	}
	return interp->left;
}

static struct item_value run_loop(struct interpreter *interp, const struct tree_node *node)
{
	const unsigned own_jumps = JUMP_BREAK | JUMP_CONTINUE,
		       outer = interp->may_have_left & own_jumps;
	const struct tree_node *parts = node->children;
	bool is_clear_for = node->kind == CXCursor_ForStmt && node->number >= 0;
	bool has_start = is_clear_for && node->number & FOR_START, has_ended = false;

	if (has_start)
		evaluate(interp, parts);
	if (is_clear_for) {
		const struct tree_node *body = parts + node->child_count - 1;

		has_ended = run_iterations(interp,
					   node->number & FOR_CONDITION ? parts + has_start : NULL,
					   body, node->number & FOR_STEP ? body - 1 : NULL, true);
	} else if (node->kind == CXCursor_WhileStmt && node->child_count == 2) {
		has_ended = run_iterations(interp, parts, parts + 1, NULL, true);
	} else if (node->kind == CXCursor_DoStmt) {
		has_ended = run_iterations(interp, parts + 1, parts, NULL, false);
	}
	if (!has_ended)
		widen_loop(interp, node, has_start);
	interp->left &= ~own_jumps;
	interp->may_have_left = (interp->may_have_left & ~own_jumps) | outer;
	return unknown;
}

/* The statement of a switch's body that has the selector's label; SIZE_MAX if that is unknown. */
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

			struct item_value value = evaluate(interp, label->children);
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
	unsigned outer = interp->may_have_left & JUMP_BREAK;
	struct item_value selector = evaluate(interp, node->children);
	size_t first = selector.kind == VALUE_INTEGER && body->kind == CXCursor_CompoundStmt
			       ? find_case(interp, body, selector.number)
			       : SIZE_MAX;

	if (first == SIZE_MAX)
		evaluate_uncertain(interp, body);
	for (size_t i = first; i < body->child_count; i++)
		evaluate(interp, &body->children[i]);
	interp->left &= ~(unsigned)JUMP_BREAK;
	interp->may_have_left = (interp->may_have_left & ~(unsigned)JUMP_BREAK) | outer;
	return unknown;
}

static struct item_value evaluate_statement(struct interpreter *interp,
					    const struct tree_node *node)
{
	const struct tree_node *last = node->children + node->child_count - 1;

	switch (node->kind) {
	case CXCursor_IfStmt:
		return evaluate_choice(interp, node);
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
		if (node->child_count) {
			struct item_value value = evaluate(interp, last);

			interp->result.value = interp->result.is_set
						       ? join(interp, interp->result.value, value)
						       : value;
			interp->result.is_set = true;
		}
		return take_jump(interp, JUMP_RETURN);
	case CXCursor_GotoStmt:
	case CXCursor_AsmStmt:
		interp->left = JUMP_GIVE_UP;
		return unknown;
	default:
		return evaluate_all(interp, node);
	}
}

/* A vector is followed if each of its lanes is given as a known integer. */
static struct item_value evaluate_list(struct interpreter *interp, const struct tree_node *node)
{
	uint8_t *data = must(arena_alloc(interp->arena, node->child_count + 1, sizeof(int64_t)));
	bool is_known =
		node->type == TREE_VECTOR && node->child_count * node->item_size == node->size;

	for (size_t i = 0; i < node->child_count; i++) {
		struct item_value lane = evaluate(interp, &node->children[i]);

		escape(interp, lane);
		is_known &= lane.kind == VALUE_INTEGER;
		if (is_known)
			memcpy(data + i * node->item_size, &lane.number, node->item_size);
	}
	return is_known ? (struct item_value){VALUE_BYTES, .bytes = {data, node->size}} : unknown;
}

static struct item_value evaluate_node(struct interpreter *interp, const struct tree_node *node)
{
	switch (node->kind) {
	case TREE_CONSTANT:
		return (struct item_value){node->type == TREE_FLOAT ? VALUE_FLOAT : VALUE_INTEGER,
					   .number = node->number};
	case CXCursor_InitListExpr:
		return evaluate_list(interp, node);
	case CXCursor_VarDecl:
		assign(interp, variable_of(interp, node),
		       node->child_count ? evaluate(interp, &node->children[node->child_count - 1])
					 : unknown);
		return unknown;
	case CXCursor_DeclRefExpr:
	case CXCursor_ArraySubscriptExpr:
		return load(interp, node, locate(interp, node));
	case CXCursor_MemberRefExpr:
		return node->child_count ? load(interp, node, locate(interp, node)) : unknown;
	case CXCursor_UnexposedExpr:
	case CXCursor_ParenExpr:
	case CXCursor_CStyleCastExpr:
	case CXCursor_CompoundLiteralExpr:
		if (node->child_count == 1)
			return convert(interp, node, evaluate(interp, node->children));
		/* As in `a ?: b`, not every operand need be evaluated. */
		for (size_t i = 0; i < node->child_count; i++)
			escape(interp, evaluate_uncertain(interp, &node->children[i]));
		return unknown;
	case CXCursor_ConditionalOperator:
		return evaluate_choice(interp, node);
	case CXCursor_BinaryOperator:
		return evaluate_binary(interp, node);
	case CXCursor_CompoundAssignOperator:
	case TREE_POSTFIX:
		return evaluate_assignment(interp, node);
	case CXCursor_UnaryOperator:
		return evaluate_unary(interp, node);
	case CXCursor_CallExpr:
		return evaluate_call(interp, node);
	default:
		return evaluate_statement(interp, node);
	}
}

static struct item_value evaluate(struct interpreter *interp, const struct tree_node *node)
{
	if (++interp->steps > MAX_STEPS || interp->depth == MAX_DEPTH)
		interp->left = JUMP_GIVE_UP;
	if (interp->left)
		return unknown;
	interp->depth++;

	struct item_value value = evaluate_node(interp, node);
	interp->depth--;
	return value;
}

static struct item_value value_of_argument(struct interpreter *interp,
					   const struct tree_node *parameter, size_t index)
{
	const struct argument *argument = &interp->item->launch->arguments[index];

	if (argument->memory)
		return (struct item_value){VALUE_ADDRESS, .argument = index};
	return argument->kind == ARG_VALUE ? item_value_read(parameter, argument->value, 0)
					   : unknown;
}

uint64_t work_item_follow(const struct work_item *item)
{
	SCOPED_ARENA(arena);
	const struct tree_node *kernel = item->tree->functions;
	size_t count = item->launch->argument_count;
	struct item_value *values = must(arena_alloc(&arena, count, sizeof *values));
	struct interpreter interp = {item,
				     .variables =
					     must(arena_alloc(&arena, item->tree->variable_count,
							      sizeof *interp.variables)),
				     .arena = &arena};

	for (size_t i = 0; i < MIN(count, kernel->child_count); i++)
		values[i] = value_of_argument(&interp, &kernel->children[i], i);
	call_function(&interp, kernel, values, count);
	for (size_t i = 0; interp.left && item->may_touch && i < count; i++)
		item->may_touch[i] = true;
	return interp.steps;
}
