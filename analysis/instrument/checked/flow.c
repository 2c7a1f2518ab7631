/* Finds the variables and the assignments, and answers questions about single nodes. */
#include "analysis/instrument/checked/flow.h"

#include "lib/util/util.h"

const struct syntax_node *node_bare(const struct syntax_node *node)
{
	while (node->child_count == 1 &&
	       (node->kind == CXCursor_ParenExpr || node_is_implicit(node)))
		node = node->children[0];
	return node;
}

const struct syntax_node *node_user(const struct syntax_node *node)
{
	do
		node = node->parent;
	while (node->kind == CXCursor_ParenExpr);
	return node;
}

bool node_is_integer(const struct syntax_node *node)
{
	return node->leaf && !node_is_real(node) && !node->is_bool;
}

bool node_picks_lanes(const struct syntax_node *node)
{
	bool is_swizzle = node->kind == CXCursor_UnexposedExpr && node->child_count == 1 &&
			  !node_is_implicit(node);

	return (is_swizzle || node->kind == CXCursor_ArraySubscriptExpr) && node->child_count &&
	       node->children[0]->lanes > 1;
}

const struct syntax_node *node_initialiser(const struct syntax_node *node)
{
	if (node->kind != CXCursor_VarDecl || !node->child_count)
		return NULL;

	const struct syntax_node *last = node->children[node->child_count - 1];
	return last->end == node->end ? last : NULL;
}

bool flow_is(const struct flow *flow, const struct syntax_node *node, const char *words)
{
	struct token word = node_token(flow->syntax, node);

	return word.length && token_is_among(word, words);
}

bool flow_is_unary(const struct flow *flow, const struct syntax_node *node, const char *words)
{
	return node->kind == CXCursor_UnaryOperator && flow_is(flow, node, words);
}

bool flow_is_array(const struct flow *flow, const struct syntax_node *node)
{
	return node->array_length && !flow_is_unary(flow, node, "++ --");
}

static const struct syntax_function *callee(const struct flow *flow, const struct syntax_node *node)
{
	if (node->kind != CXCursor_CallExpr)
		return NULL;
	return syntax_function_named(flow->syntax, node_token(flow->syntax, node));
}

struct token flow_builtin(const struct flow *flow, const struct syntax_node *node)
{
	if (node->kind != CXCursor_CallExpr || callee(flow, node))
		return token_of("");
	return node_token(flow->syntax, node);
}

static struct flow_variable *variable_at(const struct flow *flow, size_t offset)
{
	if (offset && !flow->variables[offset])
		flow->variables[offset] =
			must(arena_alloc(flow->arena, 1, sizeof(struct flow_variable)));
	return flow->variables[offset];
}

struct flow_variable *flow_variable(const struct flow *flow, const struct syntax_node *node)
{
	const struct syntax_function *function = callee(flow, node);

	return variable_at(flow, function ? function->name_offset : node->declaration);
}

struct flow_variable *flow_holder(const struct flow *flow, const struct syntax_node *node)
{
	while (!node->declaration && node->child_count && node->kind != CXCursor_CallExpr)
		node = node->children[0];
	return flow_variable(flow, node);
}

const char *flow_name_at(const struct flow *flow, size_t offset)
{
	struct token name =
		peek_nonblank(syntax_scan(flow->syntax, offset, flow->syntax->text.size));

	return must(arena_copy(flow->arena, name.text, name.length));
}

static void assign_arguments(struct flow *flow, const struct syntax_node *call)
{
	const struct syntax_function *function = callee(flow, call);

	for (size_t i = 1; function && i < call->child_count && i <= function->parameter_count; i++)
		flow->destinations[call->children[i]->number] =
			flow_variable(flow, &function->parameters[i - 1]);
}

static void find_assignments(struct flow *flow, const struct syntax_function *function,
			     const struct syntax_node *node)
{
	struct flow_variable **destinations = flow->destinations;

	if (node->kind == CXCursor_VarDecl && node->declaration)
		flow_variable(flow, node)->node = node;
	if (node_initialiser(node))
		destinations[node_initialiser(node)->number] = flow_variable(flow, node);
	else if (node->kind == CXCursor_ReturnStmt && node->child_count)
		destinations[node->children[0]->number] = variable_at(flow, function->name_offset);
	else if (node->kind == CXCursor_CallExpr)
		assign_arguments(flow, node);
	else if (flow_is(flow, node, "= += -= *= /= %= <<= >>= &= |= ^="))
		destinations[node->children[1]->number] = flow_holder(flow, node->children[0]);
	for (size_t i = 0; i < node->child_count; i++)
		find_assignments(flow, function, node->children[i]);
}

/* Calls cannot be told apart by name, so nothing is known of what passes through such functions. */
static void forget_if_overloaded(struct flow *flow, const struct syntax_function *function)
{
	const struct syntax_function *first =
		syntax_function_named(flow->syntax, token_of(function->name));
	const struct syntax_function *both[] = {first, function};

	for (size_t i = 0; first != function && i < COUNT_OF(both); i++) {
		variable_at(flow, both[i]->name_offset)->origin.is_unknown = true;
		for (size_t j = 0; j < both[i]->parameter_count; j++)
			if (both[i]->parameters[j].declaration)
				flow_variable(flow, &both[i]->parameters[j])->origin.is_unknown =
					true;
	}
}

void flow_analyse(struct flow *flow, const struct code *code, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;

	*flow = (struct flow){
		.code = code,
		.syntax = syntax,
		.variables = must(arena_alloc(arena, syntax->text.size + 1, sizeof(void *))),
		.destinations = must(arena_alloc(arena, syntax->node_count, sizeof(void *))),
		.is_escaping = must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		.arena = arena,
	};
	for (size_t i = 0; i < syntax->function_count; i++) {
		const struct syntax_function *function = &syntax->functions[i];

		if (!function->body)
			continue;
		for (size_t j = 0; j < function->parameter_count; j++)
			if (function->parameters[j].declaration)
				flow_variable(flow, &function->parameters[j])->node =
					&function->parameters[j];
		find_assignments(flow, function, function->body);
		forget_if_overloaded(flow, function);
	}
	flow_find_origins(flow);
	flow_find_uses(flow);
}
