/* Interprets expressions. */
#include <stdlib.h>

#include "analysis/order/work_item_private.h"
#include "lib/util/util.h"

/* The size of the largest value that is fetched from memory. */
#define MAX_BYTES 256

/* What an assignment or a load names: a variable, or else memory. */
struct lvalue {
	struct binding *variable;
	/* An address in memory; or, with `is_member`, an offset in the variable. */
	struct item_value address;
	bool is_member;
	/*
	 * For lanes of a vector whose offset is unknown: the size of the vector, and of one lane.
	 */
	uint64_t vector_size, lane_size;
};

static struct item_value convert(struct interpreter *interp, const struct tree_node *to,
				 struct item_value value)
{
	if (!is_address(value))
		return item_value_convert(to, value);
	if (to->type >= TREE_POINTER || to->type == TREE_OTHER)
		return value;
	return to->type == TREE_BOOL ? number(1) : interp_escape(interp, value);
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
	interp_escape(interp, a);
	interp_escape(interp, b);
	return item_value_calculate(node, a, b);
}

static struct lvalue locate(struct interpreter *interp, const struct tree_node *node);

static struct lvalue locate_member(struct interpreter *interp, const struct tree_node *node)
{
	const struct tree_node *whole = node->children;
	struct lvalue lvalue = whole->type >= TREE_POINTER
				       ? (struct lvalue){.address = interp_evaluate(interp, whole)}
				       : locate(interp, whole);

	if (lvalue.variable) {
		bool has_offset = node->number >= 0 && (!lvalue.is_member || lvalue.address.kind);

		lvalue.address =
			has_offset ? number(lvalue.address.number + node->number) : unknown;
		lvalue.is_member = true;
	} else if (whole->type == TREE_VECTOR && (node->number < 0 || lvalue.lane_size)) {
		lvalue.vector_size = MAX(lvalue.vector_size, whole->size);
		lvalue.lane_size = whole->item_size;
	} else {
		lvalue.address = add_offset(lvalue.address,
					    node->number >= 0 ? number(node->number) : unknown, 1);
	}
	return lvalue;
}

/* An expression that is no lvalue is evaluated for its side effects. */
static struct lvalue locate(struct interpreter *interp, const struct tree_node *node)
{
	const struct tree_node *operands = node->children;

	if (node->kind == CXCursor_DeclRefExpr)
		return (struct lvalue){.variable = interp_variable_of(interp, node)};
	if (node->kind == CXCursor_ParenExpr)
		return locate(interp, operands);
	if (node->kind == CXCursor_UnaryOperator && tree_node_is(node, "*"))
		return (struct lvalue){.address = interp_evaluate(interp, operands)};
	if (node->kind == CXCursor_MemberRefExpr && node->child_count)
		return locate_member(interp, node);
	if (node->kind != CXCursor_ArraySubscriptExpr) {
		interp_escape(interp, interp_evaluate(interp, node));
		return (struct lvalue){0};
	}

	struct item_value index = interp_evaluate(interp, operands + 1);
	interp_escape(interp, index);
	if (operands->type == TREE_VECTOR)
		return locate_member(interp, node);
	return (struct lvalue){.address = add_offset(interp_evaluate(interp, operands), index,
						     operands->item_size)};
}

/*
 * Reports that one piece of `size` bytes is read within the `span` bytes at an address, if that is
 * certain.
 */
static void note_read(struct interpreter *interp, struct item_value address, uint64_t span,
		      uint64_t size)
{
	const struct work_item *item = interp->item;

	interp_escape(interp, address);
	if (!is_address(address) || !item->visit || interp->may_have_jumped || interp->jumped)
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
		interp_assign(interp, lvalue.variable,
			      interp_escape(interp, lvalue.variable->value));
		lvalue.variable->is_address_taken = true;
	}
	return lvalue.variable || lvalue.lane_size ? interp_escape(interp, lvalue.address)
						   : lvalue.address;
}

static struct item_value fetch(struct interpreter *interp, const struct tree_node *node,
			       struct item_value address)
{
	const struct work_item *item = interp->item;

	if (!item->fetch || address.kind != VALUE_ADDRESS || node->size > MAX_BYTES ||
	    interp->may_have_jumped)
		return unknown;

	void *data = must(arena_alloc(interp->arena, 1, node->size));
	if (!item->fetch(item->context, address.argument, (uint64_t)address.number, data,
			 node->size))
		return unknown;
	return item_value_read(node, (struct bytes){data, node->size}, 0);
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
	interp_escape(interp, lvalue.address);
	if (lvalue.lane_size) {
		note_read(interp, lvalue.address, lvalue.vector_size, lvalue.lane_size);
	} else if (node->size) {
		note_read(interp, lvalue.address, node->size, node->size);
		return fetch(interp, node, lvalue.address);
	}
	return unknown;
}

/* For && and ||. An operand with the `decisive` truth value is the result. */
static struct item_value evaluate_logic(struct interpreter *interp, const struct tree_node *node)
{
	bool decisive = tree_node_is(node, "||");
	struct item_value left = interp_evaluate_condition(interp, node->children);

	if (left.kind == VALUE_INTEGER && (left.number != 0) == decisive)
		return number(decisive);

	struct item_value right = left.kind == VALUE_INTEGER
					  ? interp_evaluate_condition(interp, node->children + 1)
					  : interp_evaluate_uncertain(interp, node->children + 1);
	if (right.kind == VALUE_INTEGER &&
	    (left.kind == VALUE_INTEGER || (right.number != 0) == decisive))
		return number(right.number != 0);
	return unknown;
}

/*
 * For an assignment, a compound assignment, an increment, and an unknown operator that could be one
 * of these.
 */
static struct item_value evaluate_assignment(struct interpreter *interp,
					     const struct tree_node *node)
{
	struct item_value right =
		node->child_count > 1 ? interp_evaluate(interp, node->children + 1) : number(1);
	struct lvalue lvalue = locate(interp, node->children);
	struct item_value old =
		tree_node_is(node, "=") ? unknown : load(interp, node->children, lvalue);
	struct item_value value =
		tree_node_is(node, "=") ? right : apply_operator(interp, node, old, right);

	interp_escape(interp, lvalue.address);
	interp_assign(interp, lvalue.variable,
		      lvalue.is_member ? interp_escape(interp, value) : value);
	return node->kind == TREE_POSTFIX ? old : value;
}

static struct item_value evaluate_binary(struct interpreter *interp, const struct tree_node *node)
{
	if (tree_node_is(node, "&&") || tree_node_is(node, "||"))
		return evaluate_logic(interp, node);
	if (tree_node_is(node, "="))
		return evaluate_assignment(interp, node);
	if (*node->word) {
		struct item_value left = interp_evaluate(interp, node->children);

		return apply_operator(interp, node, left,
				      interp_evaluate(interp, node->children + 1));
	}

	/*
	 * An operator that a macro hides may assign. If it yields an int, it may also be && or ||,
	 * which can skip the right operand.
	 */
	struct lvalue lvalue = locate(interp, node->children);
	interp_escape(interp, lvalue.address);
	if (lvalue.variable)
		interp_assign(interp, lvalue.variable,
			      interp_escape(interp, lvalue.variable->value));
	if (node->type == TREE_SIGNED)
		return interp_escape(interp, interp_evaluate_uncertain(interp, node->children + 1));
	return interp_escape(interp, interp_evaluate(interp, node->children + 1));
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
		return interp_escape(interp, take_address(interp, locate(interp, node->children)));

	struct item_value value = tree_node_is(node, "!")
					  ? interp_evaluate_condition(interp, node->children)
					  : interp_evaluate(interp, node->children);
	if (value.kind == VALUE_FLOAT && tree_node_is(node, "-"))
		return (struct item_value){VALUE_FLOAT, .real = -value.real};
	if (value.kind != VALUE_INTEGER)
		return interp_escape(interp, value);
	if (tree_node_is(node, "!"))
		return number(!value.number);
	if (tree_node_is(node, "-"))
		return convert(interp, node, number((int64_t)(0 - (uint64_t)value.number)));
	if (tree_node_is(node, "~"))
		return convert(interp, node, number(~value.number));
	return unknown;
}

static struct item_value call_builtin(struct interpreter *interp, const struct tree_node *call,
				      const struct item_value *values, size_t count)
{
	const struct work_item *item = interp->item;

	if (item->images && is_address(values[0]) && tree_node_is(call, "get_image_width"))
		return number((int64_t)item->images[values[0].argument].width);
	if (item->images && is_address(values[0]) && tree_node_is(call, "get_image_height"))
		return number((int64_t)item->images[values[0].argument].height);
	/* The first element that is copied stands for all. */
	if (tree_node_begins(call, "async_work_group_") && count >= 4 &&
	    values[2].kind == VALUE_INTEGER && values[2].number > 0 && call->children[2].item_size)
		note_read(interp, values[1], call->children[2].item_size,
			  call->children[2].item_size);
	if (tree_node_begins(call, "read_image"))
		note_read(interp, add_offset(values[0], unknown, 0), 0, 0);
	if (tree_node_begins(call, "vload") && !tree_node_begins(call, "vloada") && count == 2) {
		uint64_t lane = call->children[2].item_size;
		uint64_t lanes = strtoul(call->word + strcspn(call->word, "123456789"), NULL, 10);

		if (lane)
			note_read(interp, add_offset(values[1], values[0], lane * MAX(lanes, 1)),
				  lane, lane);
	}
	for (size_t i = 0; i < count; i++)
		interp_escape(interp, values[i]);
	return item_value_of_builtin(call, values, &item->launch->launch, item->position);
}

/* The first child names the function. */
static struct item_value evaluate_call(struct interpreter *interp, const struct tree_node *node)
{
	SCOPED_ARENA(arena);
	size_t count = node->child_count ? node->child_count - 1 : 0;
	struct item_value *values = must(arena_alloc(&arena, MAX(count, 3), sizeof *values));

	for (size_t i = 0; i < count; i++)
		values[i] = interp_evaluate(interp, &node->children[i + 1]);
	if (node->number < 0)
		return call_builtin(interp, node, values, count);
	return interp_call_function(interp, &interp->item->tree->functions[node->number], values,
				    count);
}

/* The value of a vector literal is known if each of its lanes is a known integer. */
static struct item_value evaluate_list(struct interpreter *interp, const struct tree_node *node)
{
	uint8_t *data = must(arena_alloc(interp->arena, node->child_count + 1, sizeof(int64_t)));
	bool is_known =
		node->type == TREE_VECTOR && node->child_count * node->item_size == node->size;

	for (size_t i = 0; i < node->child_count; i++) {
		struct item_value lane = interp_evaluate(interp, &node->children[i]);

		interp_escape(interp, lane);
		is_known &= lane.kind == VALUE_INTEGER;
		if (is_known)
			memcpy(data + i * node->item_size, &lane.number, node->item_size);
	}
	return is_known ? (struct item_value){VALUE_BYTES, .bytes = {data, node->size}} : unknown;
}

struct item_value interp_evaluate_node(struct interpreter *interp, const struct tree_node *node)
{
	switch (node->kind) {
	case TREE_CONSTANT:
		return (struct item_value){node->type == TREE_FLOAT ? VALUE_FLOAT : VALUE_INTEGER,
					   .number = node->number};
	case CXCursor_InitListExpr:
		return evaluate_list(interp, node);
	case CXCursor_VarDecl:
		interp_assign(
			interp, interp_variable_of(interp, node),
			node->child_count
				? interp_evaluate(interp, &node->children[node->child_count - 1])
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
			return convert(interp, node, interp_evaluate(interp, node->children));
		/* As in `a ?: b`, not every operand need be evaluated. */
		for (size_t i = 0; i < node->child_count; i++)
			interp_escape(interp,
				      interp_evaluate_uncertain(interp, &node->children[i]));
		return unknown;
	case CXCursor_ConditionalOperator:
		return interp_evaluate_choice(interp, node);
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
		return interp_evaluate_statement(interp, node);
	}
}
