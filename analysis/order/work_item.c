#include "analysis/order/work_item.h"

#include "analysis/order/work_item_private.h"
#include "lib/util/util.h"

#define MAX_STEPS 20000
#define MAX_DEPTH 400

/* Notes that an address is used, or goes where it cannot be followed. */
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
	if (variable->is_set && interp->may_have_left)
		value = interp_join(interp, variable->value, value);
	interp->widenings += !variable->is_set || variable->value.kind != value.kind;
	*variable = (struct binding){value, .is_set = true};
}

/* Takes a path that the work-item need not take. */
struct item_value interp_evaluate_uncertain(struct interpreter *interp,
					    const struct tree_node *node)
{
	unsigned before = interp->may_have_left & JUMP_BRANCH;

	interp->may_have_left |= JUMP_BRANCH;

	struct item_value value = interp_evaluate(interp, node);
	interp->may_have_left = (interp->may_have_left & ~(unsigned)JUMP_BRANCH) | before;
	return value;
}

struct item_value interp_evaluate_condition(struct interpreter *interp,
					    const struct tree_node *node)
{
	struct item_value value = interp_evaluate(interp, node);

	return is_address(value)	   ? number(1)
	       : value.kind == VALUE_FLOAT ? number(value.real != 0)
					   : value;
}

/* For `if` and `?:`. */
struct item_value interp_evaluate_choice(struct interpreter *interp, const struct tree_node *node)
{
	struct item_value condition = interp_evaluate_condition(interp, node->children),
			  values[2] = {0};

	for (size_t i = 1; i < node->child_count && i <= 2; i++)
		if (condition.kind != VALUE_INTEGER)
			values[i - 1] = interp_evaluate_uncertain(interp, &node->children[i]);
		else if ((condition.number != 0) == (i == 1))
			return interp_evaluate(interp, &node->children[i]);
	return interp_join(interp, values[0], values[1]);
}

struct item_value interp_call_function(struct interpreter *interp, const struct tree_node *function,
				       const struct item_value *values, size_t count)
{
	struct binding outer = interp->result;
	unsigned may_have_left = interp->may_have_left;

	if (function->child_count != count + 1) {
		interp->left = JUMP_GIVE_UP;
		return unknown;
	}
	for (size_t i = 0; i < count; i++)
		interp_assign(interp, interp_variable_of(interp, &function->children[i]),
			      values[i]);
	interp->result = (struct binding){0};
	interp_evaluate(interp, &function->children[count]);

	struct item_value result = interp->result.value;
	interp->result = outer;
	interp->left &= JUMP_GIVE_UP;
	interp->may_have_left = may_have_left;
	return result;
}

struct item_value interp_evaluate(struct interpreter *interp, const struct tree_node *node)
{
	if (++interp->steps > MAX_STEPS || interp->depth == MAX_DEPTH)
		interp->left = JUMP_GIVE_UP;
	if (interp->left)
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

	for (size_t i = 0; i < MIN(count, kernel->child_count); i++)
		values[i] = value_of_argument(&interp, &kernel->children[i], i);
	interp_call_function(&interp, kernel, values, count);
	for (size_t i = 0; interp.left && item->may_touch && i < count; i++)
		item->may_touch[i] = true;
	return interp.steps;
}
