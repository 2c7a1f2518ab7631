/* Which expressions can make a NaN or an infinity, and from which operands. */
#include "analysis/instrument/nonfinite/watch.h"
#include "lib/driver/driver.h"
#include "lib/util/util.h"

#define HARMLESS_FUNCTIONS \
	"ceil clamp copysign fabs floor fmax fmin max min negation rint round trunc"

static bool has_constant_arguments(const struct syntax_node *call)
{
	for (size_t i = 1; i < call->child_count; i++)
		if (!call->children[i]->is_constant && call->children[i]->leaf)
			return false;
	return true;
}

/* Whether the expression is a constant that may be other than a plain number. */
static bool may_be_marker(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token word = node_token(syntax, node);

	if (node->kind == CXCursor_CallExpr)
		return has_constant_arguments(node) &&
		       (token_begins_with(word, "__builtin_") || token_begins_with(word, "as_") ||
			token_is_among(word, "nan log sqrt"));
	if (!node->is_constant)
		return false;

	struct token first = peek_nonblank(syntax_scan(syntax, node->begin, node->end));
	bool is_loaded_name = node_is_implicit(node) && first.kind == TOKEN_NAME;
	return is_loaded_name || token_is(word, "/") ||
	       token_is_among(first, "INFINITY NAN HUGE_VAL HUGE_VALF");
}

/* Whether the expression names a parameter of the kernel that is an image of halves. */
static bool is_half_image(const struct code *code, const struct syntax_node *image)
{
	const struct syntax *syntax = &code->syntax;
	const struct syntax_function *kernel = syntax->kernel;
	const struct command *launch = &code->launch->command;
	struct token name = peek_nonblank(syntax_scan(syntax, image->begin, image->end));
	struct memory memory;
	struct error ignored;

	for (size_t i = 0; i < MIN(kernel->parameter_count, launch->argument_count); i++) {
		struct scanner declared =
			syntax_scan(syntax, kernel->parameters[i].value, kernel->end);

		if (launch->arguments[i].kind == ARG_IMAGE &&
		    tokens_are_equal(peek_nonblank(declared), name))
			return reader_memory(types_reader(runner_types(code->runner)),
					     launch->arguments[i].memory, &memory, &ignored) == 0 &&
			       memory.image.channel_type == CL_HALF_FLOAT;
	}
	return false;
}

static bool describe_half_store(const struct syntax_node *value, struct token name,
				struct watched_site *site)
{
	if (!node_is_real(value) || token_contains(name, "_rtz"))
		return false;
	site->value = site->operands[0] = value;
	site->operand_count = 1;
	site->half_limit = token_contains(name, "_rtp") || token_contains(name, "_rtn")
				   ? "65504.004f"
				   : "65520.0f";
	return true;
}

static bool describe_conversion(const struct syntax_node *node, struct token name,
				struct watched_site *site)
{
	const struct syntax_node *from =
		node->child_count ? node->children[node->child_count - 1] : NULL;

	if (!(node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node) ||
	      token_begins_with(name, "convert_")) ||
	    !from || !from->leaf || from->is_bool || from->lanes != node->lanes)
		return false;
	site->operands[0] = from;
	site->operand_count = 1;
	if (node_is_real(from))
		return from->leaf->size > node->leaf->size;
	return node->leaf->size == 2 && from->leaf->size >= 2;
}

/* The lvalue of an update is written twice, or else its address is taken, which a lane lacks. */
static bool can_update(const struct syntax *syntax, const struct syntax_node *lvalue)
{
	return node_is_pure(syntax, lvalue) ||
	       node_unwrapped(lvalue)->kind != CXCursor_UnexposedExpr;
}

static bool describe_formula(const struct syntax *syntax, const struct syntax_node *node,
			     const struct formula *formula, struct watched_site *site)
{
	if ((formula->function && has_word(HARMLESS_FUNCTIONS, formula->function->name)) ||
	    (formula->is_update && !can_update(syntax, node->children[0])))
		return false;
	memcpy(site->operands, formula->operands, sizeof site->operands);
	site->operand_count = formula->operand_count;
	site->is_update = formula->is_update;
	site->is_geometric = formula->function && formula->function->geometry;
	return true;
}

bool watched_site_of(const struct code *code, const struct syntax_node *node,
		     struct watched_site *site, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct formula formula = formula_of(syntax, node);

	*site = (struct watched_site){node, node, .name = "conversion"};
	if (formula.name.length)
		site->name = formula_name(&formula, arena);
	if (node->kind == CXCursor_CallExpr && syntax_function_named(syntax, formula.name))
		return false;
	if (node->child_count == 4 && token_begins_with(formula.name, "vstore") &&
	    token_contains(formula.name, "_half"))
		return describe_half_store(node->children[1], formula.name, site);
	if (node->child_count == 4 && token_is(formula.name, "write_imagef"))
		return is_half_image(code, node->children[1]) &&
		       describe_half_store(node->children[3], formula.name, site);
	if (!node_is_real(node) || node->kind == CXCursor_VarDecl ||
	    node->kind == CXCursor_InitListExpr)
		return false;
	if (may_be_marker(syntax, node))
		return true;
	if (node->is_constant)
		return false;
	if (formula.kind == FORMULA_SUM || formula.kind == FORMULA_FUNCTION)
		return describe_formula(syntax, node, &formula, site);
	return describe_conversion(node, formula.name, site);
}
