#include "analysis/order/work_item.h"

#include <assert.h>

#include "analysis/order/work_item_private.h"
#include "lib/util/util.h"

#define MAX_STEPS 20000
#define MAX_DEPTH 400

struct item_value interp_escape(struct interpreter *interp, struct item_value value)
{
	if (is_address(value) && interp->item->may_touch)
		interp->item->may_touch[value.argument] = true;
	return unknown;
}

struct item_value interp_join(struct interpreter *interp, struct item_value a, struct item_value b)
{
	if (a.kind == b.kind && a.number == b.number && a.argument == b.argument &&
	    a.bytes.data == b.bytes.data)
		return a;
	if (is_address(a) && is_address(b) && a.argument == b.argument)
		return (struct item_value){VALUE_ANY_ADDRESS, .argument = a.argument};
	interp_escape(interp, a);
	return interp_escape(interp, b);
}

struct binding *interp_variable_of(struct interpreter *interp, const struct tree_node *node)
{
	return node->number < 0 ? NULL : &interp->variables[node->number];
}

void interp_assign(struct interpreter *interp, struct binding *variable, struct item_value value)
{
	if (!variable || variable->is_address_taken) {
		interp_escape(interp, value);
		return;
	}
	if (variable->is_set && interp->may_have_jumped)
		value = interp_join(interp, variable->value, value);
	if (!variable->is_set || variable->value.kind != value.kind)
		interp->widenings++;
	*variable = (struct binding){value, .is_set = true};
}

struct item_value interp_evaluate_uncertain(struct interpreter *interp,
					    const struct tree_node *node)
{
	unsigned before = interp->may_have_jumped & JUMP_BRANCH;

	interp->may_have_jumped |= JUMP_BRANCH;

	struct item_value value = interp_evaluate(interp, node);
	interp->may_have_jumped = (interp->may_have_jumped & ~(unsigned)JUMP_BRANCH) | before;
	return value;
}

struct item_value interp_evaluate_condition(struct interpreter *interp,
					    const struct tree_node *node)
{
	struct item_value value = interp_evaluate(interp, node);

	if (is_address(value))
		return number(1);
	return value.kind == VALUE_FLOAT ? number(value.real != 0) : value;
}

struct item_value interp_evaluate_choice(struct interpreter *interp, const struct tree_node *node)
{
	struct item_value condition = interp_evaluate_condition(interp, node->children);
	struct item_value values[2] = {0};

	if (condition.kind == VALUE_INTEGER) {
		size_t branch = condition.number ? 1 : 2;

		return branch < node->child_count ? interp_evaluate(interp, &node->children[branch])
						  : unknown;
	}
	for (size_t i = 1; i < node->child_count && i <= 2; i++)
		values[i - 1] = interp_evaluate_uncertain(interp, &node->children[i]);
	return interp_join(interp, values[0], values[1]);
}

struct item_value interp_call_function(struct interpreter *interp, const struct tree_node *function,
				       const struct item_value *values, size_t count)
{
	struct binding outer = interp->result;
	unsigned may_have_jumped = interp->may_have_jumped;

	if (function->child_count != count + 1) {
		interp->jumped = JUMP_GIVE_UP;
		return unknown;
	}
	for (size_t i = 0; i < count; i++)
		interp_assign(interp, interp_variable_of(interp, &function->children[i]),
			      values[i]);
	interp->result = (struct binding){0};
	interp_evaluate(interp, &function->children[count]);

	struct item_value result = interp->result.value;
	interp->result = outer;
	interp->jumped &= JUMP_GIVE_UP;
	interp->may_have_jumped = may_have_jumped;
	return result;
}

struct item_value interp_evaluate(struct interpreter *interp, const struct tree_node *node)
{
	if (++interp->steps > MAX_STEPS || interp->depth == MAX_DEPTH)
		interp->jumped = JUMP_GIVE_UP;
	if (interp->jumped)
		return unknown;
	interp->depth++;

	struct item_value value = interp_evaluate_node(interp, node);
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

	assert(item->tree->function_count);
	for (size_t i = 0; i < MIN(count, kernel->child_count); i++)
		values[i] = value_of_argument(&interp, &kernel->children[i], i);
	interp_call_function(&interp, kernel, values, count);
	/* A work-item that was not followed to its end may touch anything. */
	if (interp.jumped && item->may_touch)
		for (size_t i = 0; i < count; i++)
			item->may_touch[i] = true;
	return interp.steps;
}
