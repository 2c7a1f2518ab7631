/* Finds the statements before which a barrier may separate two racing lines. */
#include "analysis/instrument/barriers_private.h"

/* OpenCL C has no recursion, but a capture may. */
#define MAX_CALL_DEPTH 8

bool node_is_statement(const struct syntax_node *node)
{
	const struct syntax_node *parent = node->parent;

	if (!parent)
		return false;
	switch (parent->kind) {
	case CXCursor_CompoundStmt:
		return true;
	case CXCursor_IfStmt:
		return node != parent->children[0];
	case CXCursor_DoStmt:
		return node == parent->children[0];
	case CXCursor_ForStmt:
	case CXCursor_WhileStmt:
	case CXCursor_SwitchStmt:
		return node == parent->children[parent->child_count - 1];
	default:
		return false;
	}
}

bool node_is_barrier(const struct syntax *syntax, const struct syntax_node *node)
{
	return node->kind == CXCursor_CallExpr && node->child_count &&
	       token_is_among(node_token(syntax, node), "barrier work_group_barrier");
}

bool has_varying_condition(const bool *varying, const struct syntax_node *node)
{
	bool has_body = false, varies = false;

	for (size_t i = 0; i < node->child_count; i++) {
		if (node_is_statement(node->children[i]))
			has_body = true;
		else
			varies |= varying[node->children[i]->number];
	}
	return has_body && varies;
}

static const struct syntax_node *statement_of(const struct syntax_node *node)
{
	while (node->parent && !node_is_statement(node))
		node = node->parent;
	return node;
}

/* The outermost statement with a varying condition around a statement; or else that statement. */
static const struct syntax_node *outside_conditions(const struct barrier_plan *plan,
						    const struct syntax_node *statement)
{
	for (const struct syntax_node *node = statement; node; node = node->parent)
		if (has_varying_condition(plan->varying, node))
			statement = node;
	return statement;
}

static void add_step(struct barrier_plan *plan, const struct syntax_node *statement, bool splits,
		     struct arena *arena)
{
	for (size_t i = 0; i < plan->count; i++)
		if (plan->steps[i].statement == statement && plan->steps[i].splits == splits)
			return;
	if (statement->parent)
		*APPEND(arena, plan->steps, plan->count) = (struct barrier_step){statement, splits};
}

static bool is_called_conditionally(const struct barrier_plan *plan,
				    const struct syntax_function *function, unsigned depth)
{
	const struct syntax *syntax = &plan->code->syntax;

	for (size_t i = 0; depth < MAX_CALL_DEPTH && i < syntax->node_count; i++) {
		const struct syntax_node *call = syntax->nodes[i];

		if (callee_of(syntax, call) == function &&
		    (outside_conditions(plan, call) != call ||
		     is_called_conditionally(plan, function_of(syntax, call), depth + 1)))
			return true;
	}
	return false;
}

/* If only some work-items call the statement's function, the barriers go before its calls. */
static void add_outside_conditions(struct barrier_plan *plan, const struct syntax_node *statement,
				   unsigned depth, struct arena *arena)
{
	const struct syntax *syntax = &plan->code->syntax;
	const struct syntax_function *function = function_of(syntax, statement);

	if (!is_called_conditionally(plan, function, depth)) {
		add_step(plan, outside_conditions(plan, statement), false, arena);
		return;
	}
	for (size_t i = 0; i < syntax->node_count; i++)
		if (callee_of(syntax, syntax->nodes[i]) == function)
			add_outside_conditions(plan, statement_of(syntax->nodes[i]), depth + 1,
					       arena);
}

static bool accesses_shared_memory(const struct syntax *syntax, const struct syntax_node *node)
{
	if (node->kind != CXCursor_CallExpr)
		return node->kind != CXCursor_VarDecl && node_is_shared_lvalue(node);

	struct token name = node_token(syntax, node);
	return token_begins_with(name, "vload") || token_begins_with(name, "vstore") ||
	       token_begins_with(name, "atom");
}

static bool has_shared_access(const struct syntax *syntax, const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		if (has_shared_access(syntax, node->children[i]))
			return true;
	return accesses_shared_memory(syntax, node);
}

/* Whether the statement assigns from shared memory to shared memory. */
static bool can_split(const struct syntax *syntax, const struct syntax_node *statement)
{
	return statement->leaf && node_is_assignment(syntax, statement) &&
	       node_is_shared_lvalue(statement->children[0]) &&
	       has_shared_access(syntax, statement->children[1]);
}

static void add_statement(struct barrier_plan *plan, const struct syntax_node *statement,
			  bool races_with_itself, struct arena *arena)
{
	bool stays_outside = plan->placement == PLACE_BEFORE_CONDITION;

	if (stays_outside)
		add_outside_conditions(plan, statement, 0, arena);
	else
		add_step(plan, statement, false, arena);
	if (races_with_itself && can_split(&plan->code->syntax, statement) &&
	    (!stays_outside || outside_conditions(plan, statement) == statement))
		add_step(plan, statement, true, arena);
}

/* Oclgrind names only some of the steps that race, as in the unrolled end of a reduction. */
static void add_neighbours(struct barrier_plan *plan, struct arena *arena)
{
	for (size_t i = 0, named = plan->count; i < named; i++) {
		const struct syntax_node *statement = plan->steps[i].statement;
		const struct syntax_node *block = statement->parent;

		if (outside_conditions(plan, statement) == statement)
			continue;
		for (size_t j = 0; j < block->child_count; j++)
			if (can_split(&plan->code->syntax, block->children[j]))
				add_statement(plan, block->children[j], true, arena);
	}
}

/* A condition around a barrier that all work-items reach does not vary, whatever it looks like. */
static const bool *find_varying_conditions(const struct syntax *syntax, struct arena *arena)
{
	bool *varying = find_varying_nodes(syntax, arena);

	for (size_t i = 0; i < syntax->node_count; i++) {
		if (!node_is_barrier(syntax, syntax->nodes[i]))
			continue;
		for (const struct syntax_node *node = syntax->nodes[i]; node; node = node->parent)
			for (size_t j = 0; j < node->child_count; j++)
				varying[node->children[j]->number] = false;
	}
	return varying;
}

struct barrier_plan plan_barriers(const struct code *code, const struct racing_line *lines,
				  size_t count, enum barrier_placement placement,
				  struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct barrier_plan plan = {code, placement,
				    .varying = find_varying_conditions(syntax, arena)};

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		for (size_t j = 0; j < count && accesses_shared_memory(syntax, node); j++)
			if (node_is_on_line(code, node, &lines[j].location))
				add_statement(&plan, statement_of(node), lines[j].races_with_itself,
					      arena);
	}
	if (placement == PLACE_BY_LIFTING)
		add_neighbours(&plan, arena);
	return plan;
}
