/*
 * Spreads the dependence on a work-item's id through assignments until nothing changes. A call
 * counts as assigning its arguments to the parameters, and a return as assigning to the function.
 */
#include "analysis/instrument/varying.h"

#include "lib/util/util.h"

#define ITEM_IDS \
	"get_local_id get_global_id get_local_linear_id get_global_linear_id get_sub_group_id " \
	"get_sub_group_local_id"

const struct syntax_function *function_of(const struct syntax *syntax,
					  const struct syntax_node *node)
{
	while (node->parent)
		node = node->parent;
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body == node)
			return &syntax->functions[i];
	return syntax->kernel;
}

const struct syntax_function *callee_of(const struct syntax *syntax, const struct syntax_node *node)
{
	if (node->kind != CXCursor_CallExpr)
		return NULL;
	return syntax_function_named(syntax, node_token(syntax, node));
}

bool node_is_assignment(const struct syntax *syntax, const struct syntax_node *node)
{
	if (node->child_count != 2)
		return false;
	return node->kind == CXCursor_CompoundAssignOperator ||
	       (node->kind == CXCursor_BinaryOperator && token_is(node_token(syntax, node), "="));
}

struct variance {
	const struct syntax *syntax;
	/* By a node's number. */
	bool *nodes;
	/* By the offset of the name of a variable, a parameter or a function. */
	bool *sources;
	bool has_grown;
};

static void mark_source(struct variance *variance, size_t name)
{
	if (name && !variance->sources[name]) {
		variance->sources[name] = true;
		variance->has_grown = true;
	}
}

static bool varies(const struct variance *variance, const struct syntax_node *node)
{
	const struct syntax_function *callee = callee_of(variance->syntax, node);

	if (node->kind == CXCursor_DeclRefExpr)
		return variance->sources[node->declaration];
	if (callee && callee->body)
		return variance->sources[callee->name_offset];
	if (node->kind == CXCursor_CallExpr &&
	    token_is_among(node_token(variance->syntax, node), ITEM_IDS))
		return true;
	for (size_t i = 0; i < node->child_count; i++)
		if (variance->nodes[node->children[i]->number])
			return true;
	return false;
}

/* Marks the variable, parameters or function that get a varying value from the node. */
static void pass_on(struct variance *variance, const struct syntax_node *node)
{
	const struct syntax *syntax = variance->syntax;
	const struct syntax_function *callee = callee_of(syntax, node);

	/* A call's first child is the function's name. */
	for (size_t i = 1; callee && i < MIN(node->child_count, callee->parameter_count + 1); i++)
		if (variance->nodes[node->children[i]->number])
			mark_source(variance, callee->parameters[i - 1].value);
	if (!variance->nodes[node->number])
		return;
	if (node->kind == CXCursor_VarDecl)
		mark_source(variance, node->declaration);
	else if (node->kind == CXCursor_ReturnStmt)
		mark_source(variance, function_of(syntax, node)->name_offset);
	else if (node_is_assignment(syntax, node))
		mark_source(variance, node_bare(node->children[0])->declaration);
}

bool *find_varying_nodes(const struct syntax *syntax, struct arena *arena)
{
	SCOPED_ARENA(scratch);
	struct variance variance = {
		syntax,
		must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		must(arena_alloc(&scratch, syntax->text.size + 1, sizeof(bool))),
		.has_grown = true,
	};

	while (variance.has_grown) {
		variance.has_grown = false;
		/* Children come after their parents, so this sees them first. */
		for (size_t i = syntax->node_count; i--;) {
			variance.nodes[i] = varies(&variance, syntax->nodes[i]);
			pass_on(&variance, syntax->nodes[i]);
		}
	}
	return variance.nodes;
}
