/* Finds and classifies the sites of a kernel. site_edits.c edits them. */
#include "analysis/instrument/sites.h"

#include "analysis/instrument/code_private.h"
#include "lib/util/util.h"

/* Returns SITE_KINDS if the formula is not a site. */
static enum site_kind kind_of(const struct formula *formula)
{
	const struct math_function *function = formula->function;

	if (formula_is_fusable(formula))
		return SITE_FUSABLE;
	if (!function || !math_function_is_loose(function))
		return SITE_KINDS;
	if (formula->approximation)
		return SITE_APPROXIMATE;
	if (math_function_is(function, "mad"))
		return SITE_MAD;
	if (math_function_is(function, "/"))
		return SITE_DIVISION;
	return math_function_is(function, "sqrt") ? SITE_SQRT : SITE_FUNCTION;
}

void code_find_sites(struct code *code, struct arena *arena)
{
	for (size_t i = 0; i < code->syntax.node_count; i++) {
		const struct syntax_node *node = code->syntax.nodes[i];
		struct formula formula = formula_of(&code->syntax, node);
		enum site_kind kind = kind_of(&formula);

		if (kind == SITE_KINDS)
			continue;
		*APPEND(arena, code->sites, code->site_count) = (struct site){
			.kind = kind,
			.name = formula_name(&formula, arena),
			.type = node_type_name(node, arena),
			.location = code_node_location(code, node, arena),
			.node = node,
		};
	}
}

const struct site *code_sites(const struct code *code, size_t *count)
{
	*count = code->site_count;
	return code->sites;
}

static bool works_on_reals(const struct syntax *syntax, const struct syntax_node *node)
{
	bool is_operation = node->kind == CXCursor_CallExpr ||
			    node->kind == CXCursor_UnaryOperator ||
			    node->kind == CXCursor_BinaryOperator ||
			    node->kind == CXCursor_CompoundAssignOperator;

	for (size_t i = 0; is_operation && i < node->child_count; i++)
		if (node_is_real(node->children[i]))
			return !token_is(node_token(syntax, node), "=");
	return false;
}

struct source_location code_only_arithmetic_line(const struct code *code, struct arena *arena)
{
	struct source_location sole = {0};

	for (size_t i = 0; i < code->syntax.node_count && !code->syntax.error; i++) {
		if (!works_on_reals(&code->syntax, code->syntax.nodes[i]))
			continue;

		struct source_location location =
			code_node_location(code, code->syntax.nodes[i], arena);
		if (sole.line && (location.line != sole.line || location.file != sole.file))
			return (struct source_location){0};
		sole = location;
	}
	return sole;
}

/*
 * A call with a pointer argument cannot be widened, nor can `vector /= x`, whose types would not
 * match.
 */
static bool can_widen(const struct syntax_node *node)
{
	bool is_update = node->kind == CXCursor_CompoundAssignOperator;

	for (size_t i = 1; i < node->child_count; i++)
		if (!node->children[i]->leaf)
			return false;
	return node_is_real(node) && node->leaf->size == 4 && !(is_update && node->lanes > 1);
}

bool site_edit_applies(const struct site *site, enum edit_kind edit_kind)
{
	switch (edit_kind) {
	case EDIT_SPLIT:
		return site->kind == SITE_FUSABLE || site->kind == SITE_MAD;
	case EDIT_FUSE:
		return site->kind == SITE_MAD;
	case EDIT_PRECISE:
		return site->kind == SITE_APPROXIMATE;
	default:
		return site->kind != SITE_FUSABLE && site->kind != SITE_MAD &&
		       can_widen(site->node);
	}
}
