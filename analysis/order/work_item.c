#include "analysis/order/work_item.h"

#include <stdlib.h>

#include "analysis/order/item_value.h"
#include "lib/base/must.h"

#define MOST_STEPS 20000
#define MOST_DEPTH 400
/* After so many turns and so many steps in all, a loop is taken to go on for an unknown time. */
#define MOST_TURNS 8
#define STEPS_FOR_TURNS 2000
/* The largest struct that is fetched from memory. */
#define MOST_BYTES 256

struct binding {
	struct value value;
	/* An exposed variable has had its address taken, and so can change unseen. */
	bool is_set, is_exposed;
};

/* What an assignment or a load names: a variable, or else memory. */
struct place {
	struct binding *variable;
	/* In memory; or with `is_member`, an offset in the variable. */
	struct value address;
	bool is_member;
	/* For some lanes of a vector: the size of the vector, and of one lane. */
	uint64_t vector_size, lane_size;
};

/* Ways to leave the straight path. */
enum {
	BY_BRANCH = 1,
	BY_CONTINUE = 2,
	BY_BREAK = 4,
	BY_RETURN = 8,
	/* The work-item is not followed any further. */
	BY_GIVING_UP = 16,
};

struct machine {
	const struct work_item *item;
	struct binding *variables, result;
	/* The way that the work-item has taken, and those that it may have taken. */
	unsigned left, may_have_left;
	uint64_t steps, depth;
	/* Counts the times that a variable became less well known. */
	uint64_t widenings;
	struct arena *arena;
};

static struct value evaluate(struct machine *machine, const struct tree_node *node);

/* Notes that an address is used, or goes where it cannot be followed. */
static struct value escape(struct machine *machine, struct value value)
{
	if (is_address(value) && machine->item->may_touch)
		machine->item->may_touch[value.argument] = true;
	return unknown;
}

static struct value join(struct machine *machine, struct value a, struct value b)
{
	if (a.kind == b.kind && a.number == b.number && a.argument == b.argument &&
	    a.bytes.data == b.bytes.data)
		return a;
	if (is_address(a) && is_address(b) && a.argument == b.argument)
		return (struct value){ANY_ADDRESS, .argument = a.argument};
	escape(machine, a);
	return escape(machine, b);
}

static void assign(struct machine *machine, struct binding *variable, struct value value)
{
	if (!variable || variable->is_exposed) {
		escape(machine, value);
		return;
	}
	if (variable->is_set && machine->may_have_left)
		value = join(machine, variable->value, value);
	machine->widenings += !variable->is_set || variable->value.kind != value.kind;
	*variable = (struct binding){value, .is_set = true};
}

static struct value convert(struct machine *machine, const struct tree_node *to, struct value value)
{
	if (!is_address(value))
		return value_convert(to, value);
	return to->type >= TREE_POINTER || !to->type ? value
	       : to->type == TREE_BOOL		     ? number(1)
						     : escape(machine, value);
}

static struct value advance(struct value address, struct value count, uint64_t stride)
{
	if (!is_address(address))
		return unknown;
	if (address.kind != ADDRESS || count.kind != NUMBER || !stride)
		return (struct value){ANY_ADDRESS, .argument = address.argument};
	address.number = (int64_t)((uint64_t)address.number + (uint64_t)count.number * stride);
	return address;
}

static struct value operate(struct machine *machine, const struct tree_node *node, struct value a,
			    struct value b)
{
	struct value count = is_address(a) ? b : a;

	if (node->type >= TREE_POINTER && (node_begins(node, "+") || node_begins(node, "-")))
		return advance(is_address(a) ? a : b, count,
			       node_begins(node, "+") ? node->item_size : -node->item_size);
	escape(machine, a);
	escape(machine, b);
	return value_calculate(node, a, b);
}

static struct binding *variable_of(struct machine *machine, const struct tree_node *node)
{
	return node->number < 0 ? NULL : &machine->variables[node->number];
}

static struct place locate(struct machine *machine, const struct tree_node *node);

static struct place locate_member(struct machine *machine, const struct tree_node *node)
{
	const struct tree_node *whole = node->children;
	struct place place = whole->type >= TREE_POINTER
				     ? (struct place){.address = evaluate(machine, whole)}
				     : locate(machine, whole);

	if (place.variable) {
		bool is_placed = node->number >= 0 && (!place.is_member || place.address.kind);

		place.address = is_placed ? number(place.address.number + node->number) : unknown;
		place.is_member = true;
	} else if (whole->type == TREE_VECTOR && (node->number < 0 || place.lane_size)) {
		place.vector_size = MAX(place.vector_size, whole->size);
		place.lane_size = whole->item_size;
	} else {
		place.address = advance(place.address, number(node->number), node->number >= 0);
	}
	return place;
}

/* An expression that names no place is evaluated for what it does. */
static struct place locate(struct machine *machine, const struct tree_node *node)
{
	const struct tree_node *operands = node->children;

	if (node->kind == CXCursor_DeclRefExpr)
		return (struct place){.variable = variable_of(machine, node)};
	if (node->kind == CXCursor_ParenExpr)
		return locate(machine, operands);
	if (node->kind == CXCursor_UnaryOperator && node_is(node, "*"))
		return (struct place){.address = evaluate(machine, operands)};
	if (node->kind == CXCursor_MemberRefExpr && node->child_count)
		return locate_member(machine, node);
	if (node->kind != CXCursor_ArraySubscriptExpr) {
		escape(machine, evaluate(machine, node));
		return (struct place){0};
	}

	struct value index = evaluate(machine, operands + 1);
	escape(machine, index);
	if (operands->type == TREE_VECTOR)
		return locate_member(machine, node);
	return (struct place){
		.address = advance(evaluate(machine, operands), index, operands->item_size)};
}

/* One piece of `size` bytes is read within the `span` bytes at an address. */
static void note_read(struct machine *machine, struct value address, uint64_t span, uint64_t size)
{
	const struct work_item *item = machine->item;

	escape(machine, address);
	if (!is_address(address) || !item->visit || machine->may_have_left || machine->left)
		return;

	uint64_t whole = item->launch->arguments[address.argument].size;
	uint64_t start = address.kind == ADDRESS ? (uint64_t)address.number : 0;
	if (address.kind != ADDRESS)
		span = whole;
	if (start < whole && span <= whole - start)
		item->visit(item->context,
			    (struct certain_read){address.argument, start, start + span, size});
}

static struct value expose(struct machine *machine, struct place place)
{
	if (place.variable) {
		assign(machine, place.variable, escape(machine, place.variable->value));
		place.variable->is_exposed = true;
	}
	return place.variable || place.lane_size ? escape(machine, place.address) : place.address;
}

static struct value fetch(struct machine *machine, const struct tree_node *node,
			  struct value address)
{
	const struct work_item *item = machine->item;

	if (!item->fetch || address.kind != ADDRESS || node->size > MOST_BYTES ||
	    machine->may_have_left)
		return unknown;

	void *data = must(arena_alloc(machine->arena, 1, node->size));
	return item->fetch(item->context, address.argument, (uint64_t)address.number, data,
			   node->size)
		       ? value_in(node, (struct bytes){data, node->size}, 0)
		       : unknown;
}

static struct value load(struct machine *machine, const struct tree_node *node, struct place place)
{
	if (place.variable && !place.is_member)
		return place.variable->value;
	if (node->type == TREE_ARRAY)
		return expose(machine, place);
	if (place.variable)
		return place.address.kind ? value_in(node, place.variable->value.bytes,
						     (uint64_t)place.address.number)
					  : unknown;
	escape(machine, place.address);
	if (place.lane_size) {
		note_read(machine, place.address, place.vector_size, place.lane_size);
	} else if (node->size) {
		note_read(machine, place.address, node->size, node->size);
		return fetch(machine, node, place.address);
	}
	return unknown;
}

/* Takes a path that the work-item need not take. */
static struct value evaluate_perhaps(struct machine *machine, const struct tree_node *node)
{
	unsigned before = machine->may_have_left & BY_BRANCH;

	machine->may_have_left |= BY_BRANCH;

	struct value value = evaluate(machine, node);
	machine->may_have_left = (machine->may_have_left & ~(unsigned)BY_BRANCH) | before;
	return value;
}

static struct value test(struct machine *machine, const struct tree_node *node)
{
	struct value value = evaluate(machine, node);

	return is_address(value) ? number(1) : value.kind == REAL ? number(value.real != 0) : value;
}

/* For `if` and `?:`. */
static struct value choose(struct machine *machine, const struct tree_node *node)
{
	struct value condition = test(machine, node->children), values[2] = {0};

	for (size_t i = 1; i < node->child_count && i <= 2; i++)
		if (condition.kind != NUMBER)
			values[i - 1] = evaluate_perhaps(machine, &node->children[i]);
		else if ((condition.number != 0) == (i == 1))
			return evaluate(machine, &node->children[i]);
	return join(machine, values[0], values[1]);
}

static struct value evaluate_logic(struct machine *machine, const struct tree_node *node)
{
	bool decisive = node_is(node, "||");
	struct value left = test(machine, node->children);

	if (left.kind == NUMBER && (left.number != 0) == decisive)
		return number(decisive);

	struct value right =
		(left.kind == NUMBER ? test : evaluate_perhaps)(machine, node->children + 1);
	if (right.kind == NUMBER && (left.kind == NUMBER || (right.number != 0) == decisive))
		return number(right.number != 0);
	return unknown;
}

/* For an assignment, an update, an increment, and any operator that could be one of these. */
static struct value update(struct machine *machine, const struct tree_node *node)
{
	struct value right =
		node->child_count > 1 ? evaluate(machine, node->children + 1) : number(1);
	struct place place = locate(machine, node->children);
	struct value old = node_is(node, "=") ? unknown : load(machine, node->children, place);
	struct value value = node_is(node, "=") ? right : operate(machine, node, old, right);

	escape(machine, place.address);
	assign(machine, place.variable, place.is_member ? escape(machine, value) : value);
	return node->kind == TREE_POSTFIX ? old : value;
}

static struct value evaluate_binary(struct machine *machine, const struct tree_node *node)
{
	if (node_is(node, "&&") || node_is(node, "||"))
		return evaluate_logic(machine, node);
	if (node_is(node, "="))
		return update(machine, node);
	if (*node->word) {
		struct value left = evaluate(machine, node->children);

		return operate(machine, node, left, evaluate(machine, node->children + 1));
	}

	/* An unknown operator may assign, or may leave out its right operand. */
	struct place place = locate(machine, node->children);
	escape(machine, place.address);
	assign(machine, place.variable,
	       place.variable ? escape(machine, place.variable->value) : unknown);
	return escape(machine, (node->type == TREE_SIGNED ? evaluate_perhaps
							  : evaluate)(machine, node->children + 1));
}

static struct value evaluate_unary(struct machine *machine, const struct tree_node *node)
{
	if (node_is(node, "*"))
		return load(machine, node, locate(machine, node));
	if (node_is(node, "++") || node_is(node, "--"))
		return update(machine, node);
	if (node_is(node, "&"))
		return expose(machine, locate(machine, node->children));
	if (!*node->word)
		return escape(machine, expose(machine, locate(machine, node->children)));

	struct value value = (node_is(node, "!") ? test : evaluate)(machine, node->children);
	if (value.kind == REAL && node_is(node, "-"))
		return (struct value){REAL, .real = -value.real};
	if (value.kind != NUMBER)
		return escape(machine, value);
	return node_is(node, "!") ? number(!value.number)
	       : node_is(node, "-")
		       ? convert(machine, node, number((int64_t) - (uint64_t)value.number))
	       : node_is(node, "~") ? convert(machine, node, number(~value.number))
				    : unknown;
}

static struct value call_built_in(struct machine *machine, const struct tree_node *call,
				  const struct value *values, size_t count)
{
	const struct work_item *item = machine->item;

	if (item->images && is_address(values[0]) && node_is(call, "get_image_width"))
		return number((int64_t)item->images[values[0].argument].width);
	if (item->images && is_address(values[0]) && node_is(call, "get_image_height"))
		return number((int64_t)item->images[values[0].argument].height);
	/* The first element that is copied stands for all. */
	if (node_begins(call, "async_work_group_") && count >= 4 && values[2].kind == NUMBER &&
	    values[2].number > 0 && call->children[2].item_size)
		note_read(machine, values[1], call->children[2].item_size,
			  call->children[2].item_size);
	if (node_begins(call, "read_image"))
		note_read(machine, advance(values[0], unknown, 0), 0, 0);
	if (node_begins(call, "vload") && !node_begins(call, "vloada") && count == 2) {
		uint64_t lane = call->children[2].item_size;
		uint64_t lanes = strtoul(call->word + strcspn(call->word, "123456789"), NULL, 10);

		if (lane)
			note_read(machine, advance(values[1], values[0], lane * MAX(lanes, 1)),
				  lane, lane);
	}
	for (size_t i = 0; i < count; i++)
		escape(machine, values[i]);
	return value_of_built_in(call, values, &item->launch->launch, item->position);
}

static struct value enter(struct machine *machine, const struct tree_node *function,
			  const struct value *values, size_t count)
{
	struct binding outer = machine->result;
	unsigned may_have_left = machine->may_have_left;

	if (function->child_count != count + 1) {
		machine->left = BY_GIVING_UP;
		return unknown;
	}
	for (size_t i = 0; i < count; i++)
		assign(machine, variable_of(machine, &function->children[i]), values[i]);
	machine->result = (struct binding){0};
	evaluate(machine, &function->children[count]);

	struct value result = machine->result.value;
	machine->result = outer;
	machine->left &= BY_GIVING_UP;
	machine->may_have_left = may_have_left;
	return result;
}

/* The first child names the function. */
static struct value call(struct machine *machine, const struct tree_node *node)
{
	SCOPED_ARENA(arena);
	size_t count = node->child_count - (node->child_count > 0);
	struct value *values = must(arena_alloc(&arena, MAX(count, 3), sizeof *values));

	for (size_t i = 0; i < count; i++)
		values[i] = evaluate(machine, &node->children[i + 1]);
	if (node->number < 0)
		return call_built_in(machine, node, values, count);
	return enter(machine, &machine->item->tree->functions[node->number], values, count);
}

static struct value leave(struct machine *machine, unsigned way)
{
	if (machine->may_have_left)
		machine->may_have_left |= way;
	else
		machine->left |= way;
	return unknown;
}

static struct value evaluate_all(struct machine *machine, const struct tree_node *node)
{
	for (size_t i = 0; i < node->child_count; i++) {
		struct value value = evaluate(machine, &node->children[i]);

		if (node->kind != CXCursor_CompoundStmt)
			escape(machine, value);
	}
	return unknown;
}

/* Runs a loop's parts in doubt, until its variables stand for all the turns that may follow. */
static void loop_on(struct machine *machine, const struct tree_node *node, size_t first)
{
	uint64_t widenings;

	machine->may_have_left |= BY_BREAK;
	do {
		widenings = machine->widenings;
		for (size_t i = first; i < node->child_count; i++)
			evaluate(machine, &node->children[i]);
	} while (widenings != machine->widenings && !machine->left);
}

/* `condition` and `step` may be NULL. Returns whether the loop has certainly ended. */
static bool take_turns(struct machine *machine, const struct tree_node *condition,
		       const struct tree_node *body, const struct tree_node *step, bool tests_first)
{
	for (unsigned turn = 0;
	     (turn < MOST_TURNS || machine->steps < STEPS_FOR_TURNS) && !machine->left; turn++) {
		struct value goes_on =
			condition && (turn || tests_first) ? test(machine, condition) : number(1);

		if (goes_on.kind != NUMBER || !goes_on.number)
			return goes_on.kind == NUMBER;
		if (machine->may_have_left)
			return false;
		evaluate(machine, body);
		machine->left &= ~(unsigned)BY_CONTINUE;
		machine->may_have_left &= ~(unsigned)BY_CONTINUE;
		if (step)
			evaluate(machine, step);
	}
	return machine->left;
}

static struct value loop(struct machine *machine, const struct tree_node *node)
{
	const unsigned own_ways = BY_BREAK | BY_CONTINUE, outer = machine->may_have_left & own_ways;
	const struct tree_node *parts = node->children;
	bool is_clear_for = node->kind == CXCursor_ForStmt && node->number >= 0;
	bool has_start = is_clear_for && node->number & FOR_START, has_ended = false;

	if (has_start)
		evaluate(machine, parts);
	if (is_clear_for) {
		const struct tree_node *body = parts + node->child_count - 1;

		has_ended =
			take_turns(machine, node->number & FOR_CONDITION ? parts + has_start : NULL,
				   body, node->number & FOR_STEP ? body - 1 : NULL, true);
	} else if (node->kind == CXCursor_WhileStmt && node->child_count == 2) {
		has_ended = take_turns(machine, parts, parts + 1, NULL, true);
	} else if (node->kind == CXCursor_DoStmt) {
		has_ended = take_turns(machine, parts + 1, parts, NULL, false);
	}
	if (!has_ended)
		loop_on(machine, node, has_start);
	machine->left &= ~own_ways;
	machine->may_have_left = (machine->may_have_left & ~own_ways) | outer;
	return unknown;
}

/* The statement of a switch's body that has the selector's label; SIZE_MAX if that is unknown. */
static size_t find_case(struct machine *machine, const struct tree_node *body, int64_t selector)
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

			struct value value = evaluate(machine, label->children);
			if (value.kind != NUMBER || label->child_count != 2)
				return SIZE_MAX;
			if (value.number == selector)
				return i;
		}
	return fallback;
}

static struct value evaluate_switch(struct machine *machine, const struct tree_node *node)
{
	const struct tree_node *body = node->children + node->child_count - 1;
	unsigned outer = machine->may_have_left & BY_BREAK;
	struct value selector = evaluate(machine, node->children);
	size_t first = selector.kind == NUMBER && body->kind == CXCursor_CompoundStmt
			       ? find_case(machine, body, selector.number)
			       : SIZE_MAX;

	if (first == SIZE_MAX)
		evaluate_perhaps(machine, body);
	for (size_t i = first; i < body->child_count; i++)
		evaluate(machine, &body->children[i]);
	machine->left &= ~(unsigned)BY_BREAK;
	machine->may_have_left = (machine->may_have_left & ~(unsigned)BY_BREAK) | outer;
	return unknown;
}

static struct value evaluate_statement(struct machine *machine, const struct tree_node *node)
{
	const struct tree_node *last = node->children + node->child_count - 1;

	switch (node->kind) {
	case CXCursor_IfStmt:
		return choose(machine, node);
	case CXCursor_SwitchStmt:
		return evaluate_switch(machine, node);
	case CXCursor_WhileStmt:
	case CXCursor_DoStmt:
	case CXCursor_ForStmt:
		return loop(machine, node);
	case CXCursor_ContinueStmt:
		return leave(machine, BY_CONTINUE);
	case CXCursor_BreakStmt:
		return leave(machine, BY_BREAK);
	case CXCursor_ReturnStmt:
		if (node->child_count) {
			struct value value = evaluate(machine, last);

			machine->result.value =
				machine->result.is_set ? join(machine, machine->result.value, value)
						       : value;
			machine->result.is_set = true;
		}
		return leave(machine, BY_RETURN);
	case CXCursor_GotoStmt:
	case CXCursor_AsmStmt:
		machine->left = BY_GIVING_UP;
		return unknown;
	default:
		return evaluate_all(machine, node);
	}
}

/* A vector is followed if each of its lanes is given as a known integer. */
static struct value evaluate_list(struct machine *machine, const struct tree_node *node)
{
	uint8_t *data = must(arena_alloc(machine->arena, node->child_count + 1, sizeof(int64_t)));
	bool is_known =
		node->type == TREE_VECTOR && node->child_count * node->item_size == node->size;

	for (size_t i = 0; i < node->child_count; i++) {
		struct value lane = evaluate(machine, &node->children[i]);

		escape(machine, lane);
		is_known &= lane.kind == NUMBER;
		if (is_known)
			memcpy(data + i * node->item_size, &lane.number, node->item_size);
	}
	return is_known ? (struct value){BYTES, .bytes = {data, node->size}} : unknown;
}

static struct value evaluate_node(struct machine *machine, const struct tree_node *node)
{
	switch (node->kind) {
	case TREE_CONSTANT:
		return (struct value){node->type == TREE_FLOAT ? REAL : NUMBER,
				      .number = node->number};
	case CXCursor_InitListExpr:
		return evaluate_list(machine, node);
	case CXCursor_VarDecl:
		assign(machine, variable_of(machine, node),
		       node->child_count ? evaluate(machine, &node->children[node->child_count - 1])
					 : unknown);
		return unknown;
	case CXCursor_DeclRefExpr:
	case CXCursor_ArraySubscriptExpr:
		return load(machine, node, locate(machine, node));
	case CXCursor_MemberRefExpr:
		return node->child_count ? load(machine, node, locate(machine, node)) : unknown;
	case CXCursor_UnexposedExpr:
	case CXCursor_ParenExpr:
	case CXCursor_CStyleCastExpr:
	case CXCursor_CompoundLiteralExpr:
		if (node->child_count == 1)
			return convert(machine, node, evaluate(machine, node->children));
		/* As in `a ?: b`, not every operand need be evaluated. */
		for (size_t i = 0; i < node->child_count; i++)
			escape(machine, evaluate_perhaps(machine, &node->children[i]));
		return unknown;
	case CXCursor_ConditionalOperator:
		return choose(machine, node);
	case CXCursor_BinaryOperator:
		return evaluate_binary(machine, node);
	case CXCursor_CompoundAssignOperator:
	case TREE_POSTFIX:
		return update(machine, node);
	case CXCursor_UnaryOperator:
		return evaluate_unary(machine, node);
	case CXCursor_CallExpr:
		return call(machine, node);
	default:
		return evaluate_statement(machine, node);
	}
}

static struct value evaluate(struct machine *machine, const struct tree_node *node)
{
	if (++machine->steps > MOST_STEPS || machine->depth == MOST_DEPTH)
		machine->left = BY_GIVING_UP;
	if (machine->left)
		return unknown;
	machine->depth++;

	struct value value = evaluate_node(machine, node);
	machine->depth--;
	return value;
}

static struct value value_of_argument(struct machine *machine, const struct tree_node *parameter,
				      size_t index)
{
	const struct argument *argument = &machine->item->launch->arguments[index];

	if (argument->memory)
		return (struct value){ADDRESS, .argument = index};
	return argument->kind == ARG_VALUE ? value_in(parameter, argument->value, 0) : unknown;
}

uint64_t work_item_follow(const struct work_item *item)
{
	SCOPED_ARENA(arena);
	const struct tree_node *kernel = item->tree->functions;
	size_t count = item->launch->argument_count;
	struct value *values = must(arena_alloc(&arena, count, sizeof *values));
	struct machine machine = {item,
				  .variables = must(arena_alloc(&arena, item->tree->variable_count,
								sizeof *machine.variables)),
				  .arena = &arena};

	for (size_t i = 0; i < MIN(count, kernel->child_count); i++)
		values[i] = value_of_argument(&machine, &kernel->children[i], i);
	enter(&machine, kernel, values, count);
	for (size_t i = 0; machine.left && item->may_touch && i < count; i++)
		item->may_touch[i] = true;
	return machine.steps;
}
