#include "analysis/instrument/sizes/resolve.h"

#include <stdlib.h>

/* Bounds the work for definitions that refer to each other many times over. */
#define MAX_DEPTH 8

const struct syntax_node *node_uncast(const struct syntax_node *node)
{
	while (node->child_count &&
	       (node->kind == CXCursor_ParenExpr || node->kind == CXCursor_CStyleCastExpr ||
		node_is_implicit(node)))
		node = node->children[node->child_count - 1];
	return node;
}

bool node_has_operator(const struct syntax *syntax, const struct syntax_node *node,
		       const char *operators)
{
	return node->child_count == 2 && node->kind != CXCursor_CallExpr &&
	       token_is_among(node_token(syntax, node), operators);
}

static struct token first_token(const struct syntax *syntax, size_t offset)
{
	return peek_nonblank(syntax_scan(syntax, offset, syntax->text.size));
}

bool nodes_are_alike(const struct syntax *syntax, const struct syntax_node *a,
		     const struct syntax_node *b)
{
	struct scanner first = syntax_scan(syntax, node_uncast(a)->begin, node_uncast(a)->end),
		       second = syntax_scan(syntax, node_uncast(b)->begin, node_uncast(b)->end);

	return scanners_have_same_tokens(first, second);
}

static bool may_change(const struct syntax *syntax, const struct syntax_node *node,
		       size_t declaration)
{
	if (!node->child_count || node_uncast(node->children[0])->kind != CXCursor_DeclRefExpr ||
	    node_uncast(node->children[0])->declaration != declaration)
		return false;
	if (node->kind == CXCursor_UnaryOperator)
		return token_is_among(node_token(syntax, node), "++ -- &");
	return node->kind == CXCursor_CompoundAssignOperator ||
	       node_has_operator(syntax, node, "=");
}

static const struct syntax_node *only_argument(const struct syntax *syntax, const char *function,
					       size_t index)
{
	const struct syntax_node *argument = NULL;

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *call = syntax->nodes[i];

		if (call->kind != CXCursor_CallExpr ||
		    !token_is(node_token(syntax, call), function))
			continue;
		if (argument || index + 1 >= call->child_count)
			return NULL;
		argument = call->children[index + 1];
	}
	return argument;
}

static const struct syntax_node *value_of_variable(const struct syntax *syntax, size_t declaration)
{
	const struct syntax_node *value = NULL;

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		if (may_change(syntax, node, declaration))
			return NULL;
		if (node->kind == CXCursor_VarDecl && node->declaration == declaration)
			value = node_initialiser(node);
	}
	for (size_t i = 0; !value && i < syntax->function_count; i++) {
		const struct syntax_function *function = &syntax->functions[i];

		for (size_t j = 0; j < function->parameter_count; j++)
			if (function->parameters[j].value == declaration)
				return only_argument(syntax, function->name, j);
	}
	return value;
}

const struct syntax_node *node_resolved(const struct syntax *syntax, const struct syntax_node *node)
{
	node = node_uncast(node);
	for (unsigned i = 0; i < MAX_DEPTH && node->kind == CXCursor_DeclRefExpr; i++) {
		const struct syntax_node *value =
			node->declaration ? value_of_variable(syntax, node->declaration) : NULL;

		if (!value)
			break;
		node = node_uncast(value);
	}
	return node;
}

static uint64_t evaluate(const struct syntax *syntax, const struct syntax_node *node,
			 unsigned depth)
{
	node = node_resolved(syntax, node);
	if (node->kind == CXCursor_IntegerLiteral)
		return strtoull(first_token(syntax, node->begin).text, NULL, 0);
	if (!depth || !node_has_operator(syntax, node, "+ - * / << >>"))
		return 0;

	uint64_t a = evaluate(syntax, node->children[0], depth - 1),
		 b = a ? evaluate(syntax, node->children[1], depth - 1) : 0;
	if (!b || a > UINT32_MAX || b > UINT32_MAX)
		return 0;
	switch (*node_token(syntax, node).text) {
	case '+':
		return a + b;
	case '-':
		return a > b ? a - b : 0;
	case '*':
		return a * b;
	case '/':
		return a / b;
	case '<':
		return b < 32 ? a << b : 0;
	default:
		return b < 32 ? a >> b : 0;
	}
}

uint64_t node_constant(const struct syntax *syntax, const struct syntax_node *node)
{
	return evaluate(syntax, node, MAX_DEPTH);
}

int node_dimension(const struct syntax *syntax, const struct syntax_node *node,
		   const char *functions)
{
	node = node_resolved(syntax, node);
	if (node->kind != CXCursor_CallExpr || !token_is_among(node_token(syntax, node), functions))
		return -1;
	if (node->child_count < 2)
		return 0;

	const struct syntax_node *argument = node_resolved(syntax, node->children[1]);
	uint64_t dimension = node_constant(syntax, argument);
	return argument->kind == CXCursor_IntegerLiteral && dimension < 3 ? (int)dimension : -1;
}
