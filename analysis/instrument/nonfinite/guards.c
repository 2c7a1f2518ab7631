/* Chooses a guard by the operation and by the operands that it had, and writes it as a patch. */
#include "analysis/instrument/nonfinite/watch.h"
#include "lib/clc/source/splice.h"
#include "lib/clc/types/value.h"
#include "lib/util/util.h"

/* A call to put around a function's first operand. The bounds are for half, float and double. */
struct domain {
	const char *functions, *call, *bounds[3];
	enum guard_kind kind;
};

static const struct domain domains[] = {
	{"sqrt", "fmax", {"(half)0", "0.0f", "0.0"}, GUARD_DOMAIN},
	{"log log2 log10 rsqrt pow powr",
	 "fmax",
	 {"(half)HALF_MIN", "FLT_MIN", "DBL_MIN"},
	 GUARD_DOMAIN},
	{"acos acospi asin asinpi",
	 "clamp",
	 {"(half)-1, (half)1", "-1.0f, 1.0f", "-1.0, 1.0"},
	 GUARD_DOMAIN},
	{"acosh", "fmax", {"(half)1", "1.0f", "1.0"}, GUARD_DOMAIN},
	{"log1p",
	 "fmax",
	 {"(half)(HALF_EPSILON - 1)", "FLT_EPSILON - 1", "DBL_EPSILON - 1"},
	 GUARD_DOMAIN},
	{"atanh",
	 "clamp",
	 {"(half)(HALF_EPSILON - 1), (half)(1 - HALF_EPSILON)", "FLT_EPSILON - 1, 1 - FLT_EPSILON",
	  "DBL_EPSILON - 1, 1 - DBL_EPSILON"},
	 GUARD_DOMAIN},
	{"exp expm1", "fmin", {"(half)8", "80.0f", "700.0"}, GUARD_RANGE},
	{"exp2", "fmin", {"(half)12", "116.0f", "1010.0"}, GUARD_RANGE},
	{"sinh cosh",
	 "clamp",
	 {"(half)-8, (half)8", "-80.0f, 80.0f", "-700.0, 700.0"},
	 GUARD_RANGE},
};

struct guard_writer {
	const struct code *code;
	const struct syntax *syntax;
	const struct non_finite_operation *operation;
	struct watched_site site;
	struct splices splices;
	struct arena *arena;
};

static void wrap(struct guard_writer *writer, const struct syntax_node *node, const char *opening,
		 const char *closing)
{
	splice_insert(&writer->splices, node->begin, opening);
	splice_insert(&writer->splices, node->end, closing);
}

static double operand_value(const struct guard_writer *writer, size_t index)
{
	struct typed_number operand = writer->operation->traced.operands[index];

	return value_number(operand.leaf, operand.bits);
}

/* Whether evaluating the node a second time might change something. */
static bool has_effects(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token word = node_token(syntax, node);

	if (node->kind == CXCursor_CompoundAssignOperator || node->kind == CXCursor_StmtExpr ||
	    token_is_among(word, "= ++ --") || token_begins_with(word, "atom") ||
	    syntax_function_named(syntax, word))
		return true;
	for (size_t i = 0; i < node->child_count; i++)
		if (has_effects(syntax, node->children[i]))
			return true;
	return false;
}

/* The node's text, in parentheses if a comparison could bind more tightly. */
static const char *operand_text(const struct guard_writer *writer, const struct syntax_node *node)
{
	const char *text = node_text(writer->syntax, node, writer->arena);

	return strpbrk(text, "?&|^<>=,") ? must(arena_printf(writer->arena, "(%s)", text)) : text;
}

static enum guard_kind guard_divisor(struct guard_writer *writer, const struct syntax_node *divisor)
{
	const struct syntax_node *node = writer->site.node;

	if (has_effects(writer->syntax, divisor))
		return GUARD_ZERO;

	const char *test = operand_text(writer, divisor);
	if (writer->site.is_update)
		splice_insert(&writer->splices, node->children[1]->begin,
			      arena_printf(writer->arena, "%s == 0 ? 1 : ", test));
	else
		wrap(writer, node, arena_printf(writer->arena, "(%s == 0 ? 0 : ", test), ")");
	return GUARD_ZERO;
}

static enum guard_kind guard_length(struct guard_writer *writer)
{
	const struct syntax_node *vector = writer->site.operands[0];

	if (!has_effects(writer->syntax, vector))
		wrap(writer, writer->site.node,
		     arena_printf(writer->arena, "(length(%s) == 0 ? 0 : ",
				  node_text(writer->syntax, vector, writer->arena)),
		     ")");
	return GUARD_ZERO;
}

/* The name of the next wider type, or NULL if the device has none. */
static const char *wider_type(const struct guard_writer *writer)
{
	const struct syntax_node *node = writer->site.value;

	if (node->lanes > 1 || node->leaf->size == 8)
		return NULL;
	if (node->leaf->size == 2)
		return "float";
	return writer->code->setup->target->device.double_fp_config ? "double" : NULL;
}

/* The variable of `x += y` or `x = x + y`, or NULL. */
static const struct syntax_node *accumulator_of(const struct guard_writer *writer)
{
	const struct syntax_node *node = writer->site.node;

	while (node && node->kind != CXCursor_CompoundAssignOperator &&
	       !token_is(node_token(writer->syntax, node), "="))
		node = node->parent;
	if (!node || node_unwrapped(node->children[0])->kind != CXCursor_DeclRefExpr)
		return NULL;
	return node_unwrapped(node->children[0]);
}

/* Changes the type in the nearest declaration before the variable's use. */
static bool widen_variable(struct guard_writer *writer, const struct syntax_node *use,
			   const char *type)
{
	const struct syntax *syntax = writer->syntax;
	struct token name = peek_nonblank(syntax_scan(syntax, use->begin, use->end));

	for (size_t i = use->number; i-- && syntax->nodes[i]->parent;) {
		const struct syntax_node *node = syntax->nodes[i];
		struct scanner scanner = syntax_scan(syntax, node->begin, node->end);

		if (node->kind != CXCursor_VarDecl)
			continue;

		struct token written = scan_nonblank(&scanner);
		if (tokens_are_equal(scan_nonblank(&scanner), name)) {
			splice_token(syntax, &writer->splices, written, type);
			return true;
		}
	}
	return false;
}

static enum guard_kind guard_overflow(struct guard_writer *writer)
{
	const struct watched_site *site = &writer->site;
	const struct syntax_node *accumulator = accumulator_of(writer);
	const char *type = wider_type(writer);

	if (site->operand_count == 1 && writer->operation->result.leaf->size == 2 &&
	    node_is_real(site->operands[0]) && site->operands[0]->leaf->size > 2) {
		const char *suffix = site->operands[0]->leaf->size == 4 ? "f" : "";

		wrap(writer, site->operands[0], "clamp(",
		     arena_printf(writer->arena, ", -65504.0%s, 65504.0%s)", suffix, suffix));
		return GUARD_RANGE;
	}
	if (type && accumulator && widen_variable(writer, accumulator, type))
		return GUARD_WIDER_VARIABLE;
	if (!type || site->is_update || site->node->kind != CXCursor_BinaryOperator)
		return GUARD_WIDER_OPERATION;

	/* Each product of a sum has its own type. */
	struct formula formula = formula_of(writer->syntax, site->node);
	for (size_t i = 0; i < COUNT_OF(formula.terms); i++)
		if (i == 0 || formula.terms[i].product)
			splice_insert(&writer->splices,
				      formula.terms[i].product ? formula.terms[i].product->begin
							       : site->node->begin,
				      arena_printf(writer->arena, "(%s)", type));
	return GUARD_WIDER_OPERATION;
}

static enum guard_kind write_guard(struct guard_writer *writer)
{
	const struct watched_site *site = &writer->site;
	const struct math_function *function = formula_of(writer->syntax, site->node).function;
	const char *name = function ? function->name : site->name;
	size_t last = site->operand_count - 1;

	if (writer->operation->kind == MADE_NAN_FROM_INFINITY)
		return GUARD_NONE;
	if (has_word("/ recip fmod remainder", name) && operand_value(writer, last) == 0)
		return guard_divisor(writer, site->operands[last]);
	if (math_function_is(function, "normalize"))
		return guard_length(writer);
	if (has_word("pow powr", name) && operand_value(writer, 0) > 0)
		return guard_overflow(writer);
	for (size_t i = 0; i < COUNT_OF(domains); i++) {
		if (!has_word(domains[i].functions, name))
			continue;
		wrap(writer, site->operands[0], arena_printf(writer->arena, "%s(", domains[i].call),
		     arena_printf(writer->arena, ", %s)",
				  domains[i].bounds[site->node->leaf->size / 4]));
		return domains[i].kind;
	}
	return writer->operation->kind == MADE_INFINITY ? guard_overflow(writer) : GUARD_NONE;
}

struct guard guard_operation(const struct code *code, const struct non_finite_operation *operation,
			     struct arena *arena)
{
	struct guard_writer writer = {code, &code->syntax, operation, .splices.arena = arena,
				      .arena = arena};

	watched_site_of(code, operation->node, &writer.site, arena);

	enum guard_kind kind = write_guard(&writer);
	return (struct guard){kind, code_apply_splices(code, &writer.splices, arena)};
}
