/*
 * Follows names backwards from an operation: through assignments, initialisers, parameters and
 * returned values. It knows neither scopes nor the order of statements, so it errs towards yes.
 * Indices and conditions are not followed.
 */
#include "analysis/instrument/code_private.h"
#include "analysis/instrument/nonfinite/first_operation.h"
#include "lib/util/map.h"

struct slice {
	const struct syntax *syntax;
	struct map names;
	bool has_grown;
};

static struct token first_token(const struct syntax *syntax, const struct syntax_node *node)
{
	return peek_nonblank(syntax_scan(syntax, node->begin, node->end));
}

static bool has_name(const struct slice *slice, struct token name)
{
	return map_find(&slice->names, name.text, name.length);
}

static void add_names(struct slice *slice, const struct syntax_node *node)
{
	struct token name = first_token(slice->syntax, node);
	size_t begin = node->kind == CXCursor_ConditionalOperator ? 1 : 0;
	size_t end = node->kind == CXCursor_ArraySubscriptExpr ? 1 : node->child_count;

	if (node->kind == CXCursor_DeclRefExpr)
		slice->has_grown |= map_mark(&slice->names, name.text, name.length);
	for (size_t i = begin; i < MIN(end, node->child_count); i++)
		add_names(slice, node->children[i]);
}

/* The variable that an lvalue such as `a[i].x` or `*p` belongs to. */
static struct token variable_of(const struct syntax *syntax, const struct syntax_node *lvalue)
{
	while (lvalue->kind != CXCursor_DeclRefExpr && lvalue->child_count)
		lvalue = lvalue->children[0];
	return first_token(syntax, lvalue);
}

static void follow_call(struct slice *slice, const struct syntax_node *call)
{
	const struct syntax *syntax = slice->syntax;
	const struct syntax_function *callee =
		syntax_function_named(syntax, node_token(syntax, call));

	for (size_t i = 0; callee && i < callee->parameter_count && i + 1 < call->child_count; i++)
		if (has_name(slice, peek_nonblank(syntax_scan(syntax, callee->parameters[i].value,
							      callee->end))))
			add_names(slice, call->children[i + 1]);
}

static void follow_tree(struct slice *slice, const struct syntax_function *function,
			const struct syntax_node *node)
{
	const struct syntax *syntax = slice->syntax;
	const struct syntax_node *last =
		node->child_count ? node->children[node->child_count - 1] : NULL;
	struct token target = token_of("");

	if (!last)
		return;
	if (node->kind == CXCursor_CallExpr)
		follow_call(slice, node);
	else if (node->kind == CXCursor_VarDecl)
		target = declared_name(syntax, node->begin, last->begin);
	else if (node->kind == CXCursor_ReturnStmt)
		target = token_of(function->name);
	/* What the kernel stores in global memory is mostly its result, and no operand. */
	else if ((node->kind == CXCursor_CompoundAssignOperator ||
		  token_is(node_token(syntax, node), "=")) &&
		 (node->children[0]->is_pointer ||
		  !(node->children[0]->type_flags & TYPE_FLAG_GLOBAL)))
		target = variable_of(syntax, node->children[0]);
	if (target.length && has_name(slice, target))
		add_names(slice, last);
	for (size_t i = 0; i < node->child_count; i++)
		follow_tree(slice, function, node->children[i]);
}

bool operation_reads_parameter(const struct code *code,
			       const struct non_finite_operation *operation, const char *parameter)
{
	const struct syntax *syntax = &code->syntax;
	struct slice slice = {.syntax = syntax};
	bool is_store = token_begins_with(token_of(operation->traced.name), "vstore");

	add_names(&slice, is_store ? operation->node->children[1] : operation->node);
	while (slice.has_grown) {
		slice.has_grown = false;
		for (size_t i = 0; i < syntax->function_count; i++)
			if (syntax->functions[i].body)
				follow_tree(&slice, &syntax->functions[i],
					    syntax->functions[i].body);
	}

	bool reads = has_name(&slice, token_of(parameter));
	map_free(&slice.names);
	return reads;
}
