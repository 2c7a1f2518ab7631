/* Finds constructs that would mean something else in double, or that cannot be rewritten. */

#include "analysis/instrument/wide/widen_private.h"

#define MAX_SHADOW_SIZE MIB(512)

static bool has_same_contents(const struct syntax_node *a, const struct syntax_node *b)
{
	if ((a->type_flags & TYPE_FLAG_CONTENTS) == TYPE_FLAG_FLOATS)
		return (b->type_flags & TYPE_FLAG_CONTENTS) == TYPE_FLAG_FLOATS;
	return a->record && b->record && strcmp(a->record->name, b->record->name) == 0;
}

/* Whether the node is passed to a built-in function, whose prototype may take a generic pointer. */
static bool is_builtin_argument(const struct syntax *syntax, const struct syntax_node *node)
{
	while (node_is_implicit(node))
		node = node->parent;
	return builtin_of(syntax, node).length;
}

static const char *conversion_hazard(const struct syntax *syntax, const struct syntax_node *to)
{
	const struct syntax_node *from = to->children[to->child_count - 1];
	bool is_wide_source = from->is_pointer && node_is_wide(from),
	     is_wide_result = to->is_pointer && node_is_wide(to);

	if ((!is_wide_source && !is_wide_result) || to->is_bool ||
	    (from->is_constant && !is_wide_source) || is_builtin_argument(syntax, to) ||
	    (is_wide_source && is_wide_result && has_same_contents(from, to)))
		return NULL;
	return node_is_narrow(from) || node_is_narrow(to)
		       ? "reaches global floats through a generic pointer"
		       : "casts a pointer to or from private or local floats";
}

static const char *builtin_hazard(const struct syntax_node *call, struct token name)
{
	bool takes_floats = false, points_to_floats = false, points_to_narrow = false;

	for (size_t i = 1; i < call->child_count; i++) {
		const struct syntax_node *given = node_unconverted(call->children[i]);

		takes_floats |= node_is_float(call->children[i]);
		points_to_floats |= given->is_pointer && given->type_flags & TYPE_FLAG_FLOATS;
		points_to_narrow |= given->is_pointer && node_is_narrow(given);
	}
	if (takes_floats && (token_begins_with(name, "as_") ||
			     token_is_among(name, "bitselect nextafter isnormal")))
		return "depends on the bits of a float";
	if (token_begins_with(name, "convert_float") && token_contains(name, "_rt") &&
	    !token_contains(name, "_rte"))
		return "chooses how to round to float";
	if (token_begins_with(name, "atom") && points_to_floats)
		return "has an atomic operation on floats";
	if (token_begins_with(name, "read_image") && takes_floats)
		return "samples an image, which has no fixed precision";
	if ((points_to_narrow && !vector_access_lanes(name) && !token_is(name, "prefetch")) ||
	    (token_begins_with(name, "__builtin") && (takes_floats || node_is_float(call))))
		return "calls a function that cannot be given doubles";
	return NULL;
}

/* Accesses that memory_access.c does not rewrite: p[i]++, and p->x where p points to a vector. */
static bool is_unusual_access(const struct syntax *syntax, const struct syntax_node *node)
{
	if (node->child_count != 1 || !node_is_float(node))
		return false;

	const struct syntax_node *operand = node->children[0];
	if (token_is_among(node_token(syntax, node), "++ --"))
		return node_is_narrow(node_without_swizzle(operand));
	return node->kind == CXCursor_UnexposedExpr && operand->is_pointer &&
	       node_is_narrow(operand);
}

/* Whether the node is a struct with floats that cannot be copied to a wide twin. */
static bool lacks_twin(const struct syntax_node *node)
{
	return !node->is_pointer && !node->leaf && node->type_flags & TYPE_FLAG_FLOATS &&
	       (!node->record || strcmp(node->record->name, "struct") == 0 ||
		!record_is_copyable(node->record));
}

static const char *node_hazard(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token builtin = builtin_of(syntax, node);
	enum formula_kind kind = formula_of(syntax, node).kind;

	if (node->type_flags & TYPE_FLAG_PUNNED)
		return "has a union of floats and other data";
	if (node->kind == CXCursor_AsmStmt)
		return "has assembly code";
	if ((kind == FORMULA_SUM || kind == FORMULA_FUNCTION) && node->leaf->size == 2)
		return "computes in half precision";
	if (builtin.length)
		return builtin_hazard(node, builtin);
	if (node->child_count && (node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node)))
		return conversion_hazard(syntax, node);
	if (is_unusual_access(syntax, node) ||
	    (node_is_narrow(node) && node_without_swizzle(node) == node && lacks_twin(node) &&
	     node_is_accessed(syntax, node)))
		return "reaches global memory in a way that is not rewritten";
	return NULL;
}

static const char *at_line(const struct code *code, size_t offset, const char *hazard,
			   struct arena *arena)
{
	struct source_location location = code_location(code, offset, arena);

	return must(arena_printf(arena, "%s %s", source_location_text(&location, arena), hazard));
}

static const char *function_hazard(const struct code *code, const struct syntax_function *function,
				   struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct scanner scanner = syntax_scan(syntax, function->begin, function->end);

	if (!syntax_function_named(syntax, token_of(function->name)))
		return "the kernel calls a function of another program";
	for (struct token token; (token = scan_nonblank(&scanner)).kind;)
		if (token_is_among(token, "typeof __typeof __typeof__ _Generic"))
			return at_line(code, syntax_offset(syntax, token.text),
				       "asks for the type of an expression", arena);
	for (size_t i = 0; function == syntax->kernel && i < function->parameter_count; i++)
		if (lacks_twin(&function->parameters[i]))
			return at_line(code, function->parameters[i].begin,
				       "takes a struct that cannot be copied", arena);
	return NULL;
}

const char *widen_hazard(const struct code *code, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;

	if (syntax->error)
		return must(arena_printf(arena,
					 "libclang does not understand all of the kernel (%s)",
					 syntax->error));
	for (size_t i = 0; i < syntax->function_count; i++) {
		const struct syntax_function *function = &syntax->functions[i];
		const char *hazard =
			function->is_reached ? function_hazard(code, function, arena) : NULL;

		if (hazard)
			return hazard;
	}
	for (size_t i = 0; i < syntax->node_count; i++) {
		const char *hazard = node_hazard(syntax, syntax->nodes[i]);

		if (hazard)
			return at_line(code, syntax->nodes[i]->begin, hazard, arena);
	}

	const struct syntax_node *compensation = find_compensation(syntax);
	if (compensation)
		return at_line(code, compensation->begin, "computes with its own rounding error",
			       arena);
	return shadow_size(code) > MAX_SHADOW_SIZE ? "its outputs are too large" : NULL;
}
