/*
 * Each operation becomes a call of a generated wrapper. The wrapper computes the plain result and a
 * term that is zero only if that result is exact. If the term is not zero, it moves the result by
 * some ULP.
 */
#include "analysis/instrument/perturb.h"

#include <math.h>

#include "analysis/instrument/instrumenter.h"

/* The error assumed for an approximate function that has no bound: that of the half_ functions. */
#define UNBOUNDED_ULP 8192
/* The error assumed for sums over a work-group, and for other functions without a bound in ULP. */
#define BUILTIN_ULP 16

/* cld_direction() relies on the values of enum perturb_mode. */
static const char runtime[] =
	"typedef struct { __global uint *buffer; uint mode, has_rounded; } cld_state;\n"
	"void cld_begin(cld_state *s, __global uint *buffer) {\n"
	"  s->buffer = buffer; s->mode = buffer[0]; s->has_rounded = 0;\n"
	"}\n"
	"void cld_end(cld_state *s) { if (s->has_rounded) s->buffer[1] = 1; }\n"
	"int cld_direction(cld_state *s, uint site, uint bits, int sign) {\n"
	"  uint h = (bits ^ site * 0x85ebca6bu) * 0x9e3779b1u + s->mode * 0xc2b2ae35u;\n"
	"  h = (h ^ h >> 15) * 0x2c1b3c6du;\n"
	"  h = (h ^ h >> 13) * 0x297a2d39u;\n"
	"  return s->mode > 4 ? (int)((h >> 16) * 3 >> 16) - 1 :\n"
	"    (s->mode & 1 ? 1 : s->mode ? -1 : 0) * (s->mode > 2 ? sign : 1);\n"
	"}\n";

/*
 * A format for one floating-point type and the integer type of its size. A result too near zero or
 * infinity to move by `ulp` steps stays as it is.
 */
static const char perturb_scalar[] = NOINLINE
	"%1$s cld_perturb_%1$s(cld_state *s, uint site, %1$s r, %1$s error, int ulp,\n"
	"    %1$s slack) {\n"
	"  %2$s bits = as_%2$s(r), size = as_%2$s(fabs(r));\n"
	"  int sign = bits < 0 ? -1 : 1, rounds = error != 0;\n"
	"  int way = rounds * cld_direction(s, site, (uint)bits ^ (uint)(bits >> %3$u), sign);\n"
	"  int room = (size > ulp) & (size < as_%2$s((%1$s)INFINITY) - ulp);\n"
	"  s->has_rounded |= rounds;\n"
	"  r = as_%1$s((%2$s)(bits + room * way * sign * ulp));\n"
	"  return way && slack > 0 && slack < (%1$s)INFINITY ? r + (%1$s)way * slack : r;\n"
	"}\n";

/*
 * One wrapper, as OpenCL C expressions. The operands are a, b and c, the plain result is r, and
 * `eps` is one ULP of 1.
 */
struct wrapper_spec {
	const char *name, *word, *result;
	/*
	 * `error` is not zero if r may be inexact. `slack` is an absolute error, added to the error
	 * in ULP.
	 */
	const char *error, *slack;
};

#define PRODUCT_ERROR "fabs(fma(a, b, -(a * b))) + fabs(r - a * b - c) + fabs(r - c - a * b)"
static const struct wrapper_spec wrappers[] = {
	{"+", "add", "a + b", "(a - (r - (r - a))) + (b - (r - a))", "0"},
	{"-", "subtract", "a - b", "(a - (r - (r - a))) - (b + (r - a))", "0"},
	{"*", "multiply", "a * b", "fma(a, b, -r)", "0"},
	{"/", "divide", "a / b", "ulp > 1 ? (T)1 : fma(r, b, -a)", "0"},
	{"sqrt", "sqrt", "sqrt(a)", "ulp > 1 ? (T)1 : fma(r, r, -a)", "0"},
	{"mad", "mad", "mad(a, b, c)", PRODUCT_ERROR, "eps * fabs(a * b)"},
	{"fma", "fma", "fma(a, b, c)", PRODUCT_ERROR, "0"},
	{"dot", "dot", "dot(a, b)", "1", "4 * eps * dot(fabs(a), fabs(b))"},
	{"cross", "cross", "cross(a, b)", "1", "3 * eps * length(a) * length(b)"},
	{"mix", "mix", "mix(a, b, c)", "1", "2 * eps * (fabs(a) + fabs(b))"},
	{"smoothstep", "smoothstep", "smoothstep(a, b, c)", "1", "8 * eps"},
	{"lgamma", "lgamma", "lgamma(a)", "1", "16 * eps"},
};

/*
 * The approximate and relaxed forms of these functions have absolute errors. For sin, cos and tan
 * those grow with the angle.
 */
static const struct wrapper_spec coarse_wrappers[] = {
	{"sin", "coarse_sin", "sin(a)", "1", "4096 * eps + 4 * eps * fabs(a)"},
	{"cos", "coarse_cos", "cos(a)", "1", "4096 * eps + 4 * eps * fabs(a)"},
	{"tan", "coarse_tan", "tan(a)", "1", "(4096 * eps + 4 * eps * fabs(a)) * (1 + r * r)"},
	{"sinpi", "coarse_sinpi", "sinpi(a)", "1", "4096 * eps + 16 * eps * fabs(a)"},
	{"cospi", "coarse_cospi", "cospi(a)", "1", "4096 * eps + 16 * eps * fabs(a)"},
	{"log", "coarse_log", "log(a)", "1", "4 * eps"},
	{"log2", "coarse_log2", "log2(a)", "1", "4 * eps"},
	{"log10", "coarse_log10", "log10(a)", "1", "4 * eps"},
	{"log1p", "coarse_log1p", "log1p(a)", "1", "4 * eps"},
	{"expm1", "coarse_expm1", "expm1(a)", "1", "4 * eps"},
};

static const struct wrapper_spec any_result = {"", "result", "a", "1", "0"};

struct perturber {
	const struct syntax *syntax;
	const struct fp_rules *rules;
	struct instrumenter instrumenter;
	const char *unmodelled;
};

static void define_perturb(struct perturber *perturber, const struct syntax_node *like)
{
	struct instrumenter *instrumenter = &perturber->instrumenter;
	const struct type *leaf = like->leaf;
	const char *type = node_type_name(like, instrumenter->arena);
	FILE *out = instrumenter->definitions.out;

	if (instrumenter_must_define(instrumenter, leaf->name))
		fprintf(out, perturb_scalar, leaf->name, type_scalar(TYPE_SIGNED, leaf->size)->name,
			leaf->bits / 2);
	if (!instrumenter_must_define(instrumenter, type))
		return;
	fprintf(out,
		"%1$s cld_perturb_%1$s(cld_state *s, uint site, %1$s r, %1$s error, int ulp,\n"
		"    %1$s slack) {\n",
		type);
	for (unsigned lane = 0; lane < like->lanes; lane++)
		fprintf(out,
			"  r%1$s = cld_perturb_%2$s(s, site, r%1$s, error%1$s, ulp, slack%1$s);\n",
			instrumenter_lane(instrumenter, lane, like->lanes), leaf->name);
	fputs("  return r;\n}\n", out);
}

/*
 * Defines the wrapper on first use, and returns the start of a call to it, up to the operands.
 * `letters` names the operands in the order in which they are passed.
 */
static const char *wrapper_call(struct perturber *perturber, const struct wrapper_spec *spec,
				const struct syntax_node *result,
				const struct syntax_node *const *operands, const char *letters,
				int ulp)
{
	struct arena *arena = perturber->instrumenter.arena;
	const char *type = node_type_name(result, arena), *parameters = "";
	const char *name = must(arena_printf(arena, "cld_%s_%s_%s", spec->word, letters, type));

	for (size_t i = 0; letters[i]; i++) {
		const char *operand = node_type_name(operands[i], arena);

		name = must(arena_printf(arena, "%s_%s", name, operand));
		parameters =
			must(arena_printf(arena, "%s, %s %c", parameters, operand, letters[i]));
	}
	define_perturb(perturber, result);
	if (instrumenter_must_define(&perturber->instrumenter, name))
		fprintf(perturber->instrumenter.definitions.out,
			NOINLINE
			"%1$s %2$s(cld_state *s, uint site, int ulp%3$s) {\n"
			"#pragma OPENCL FP_CONTRACT OFF\n"
			"  typedef %1$s T;\n"
			"  T r = %4$s, eps = (%5$s)0x1p-%6$df;\n"
			"  return cld_perturb_%1$s(s, site, r, (T)(%7$s), ulp, (T)(%8$s));\n}\n",
			type, name, parameters, spec->result, result->leaf->name,
			float_precision(result->leaf) - 1, spec->error, spec->slack);
	return must(arena_printf(arena, " %s(cld_s, %zu, %d, ", name, result->number, ulp));
}

/* The larger of the two sides' bounds, for operands of ordinary size. */
static int allowed_ulp(const struct perturber *perturber, const struct formula *formula,
		       const struct syntax_node *node)
{
	struct function_call call = {formula->function, formula->approximation,
				     node->leaf,	formula->operands[0]->lanes,
				     .x = 16,		.y = 1,
				     .largest = 1};
	double most = 1;

	for (size_t side = 0; formula->function && side < SIDE_COUNT; side++) {
		struct error_bound bound = error_bound_for(&call, &perturber->rules[side]);
		bool is_coarse = formula->approximation || perturber->rules[side].is_relaxed;

		if (bound.kind == BOUND_ULP)
			most = fmax(most, bound.amount);
		else if (!bound.kind && !math_function_is(formula->function, "mad"))
			most = fmax(most, is_coarse ? UNBOUNDED_ULP : BUILTIN_ULP);
	}
	return (int)ceil(most);
}

static const struct wrapper_spec *find_wrapper(const struct wrapper_spec *table, size_t count,
					       struct token name)
{
	for (size_t i = 0; i < count; i++)
		if (token_is(name, table[i].name))
			return &table[i];
	return NULL;
}

static const struct wrapper_spec *wrapper_for(const struct perturber *perturber,
					      const struct formula *formula)
{
	struct token name = formula_operator(formula);
	bool is_coarse = formula->approximation || perturber->rules[REFERENCE].is_relaxed ||
			 perturber->rules[OTHER].is_relaxed;

	if (formula->function)
		name = token_of(formula->function->name);

	const struct wrapper_spec *spec = find_wrapper(wrappers, COUNT_OF(wrappers), name);
	return spec || !is_coarse ? spec
				  : find_wrapper(coarse_wrappers, COUNT_OF(coarse_wrappers), name);
}

static const char *perturb_result(struct perturber *perturber, const struct syntax_node *node,
				  int ulp)
{
	splice_insert(&perturber->instrumenter.splices, node->begin,
		      wrapper_call(perturber, &any_result, node, &node, "a", ulp));
	return ")";
}

/* This and the following functions return the text that must follow the node. */
static const char *perturb_operator(struct perturber *perturber, const struct syntax_node *node,
				    const struct formula *formula)
{
	const struct syntax_node *left = node->children[0], *right = node->children[1];
	struct splices *splices = &perturber->instrumenter.splices;
	struct syntax_node wide = *node;

	wide.leaf = right->leaf;
	wide.is_bool = false;

	/* In `x += y`, evaluating y may change x, so y is passed first. */
	const char *call = wrapper_call(perturber, wrapper_for(perturber, formula), &wide,
					(const struct syntax_node *[]){&wide, &wide},
					formula->is_update ? "ba" : "ab",
					allowed_ulp(perturber, formula, &wide));
	if (!formula->is_update) {
		splice_insert(splices, node->begin, call);
		splice_token(perturber->syntax, splices, formula->name, ",");
		return ")";
	}
	if (node_is_pure(perturber->syntax, left)) {
		splice_token(perturber->syntax, splices, formula->name,
			     arena_printf(splices->arena, "=%s", call));
		return must(arena_printf(splices->arena, ", %s)",
					 node_text(perturber->syntax, left, splices->arena)));
	}
	/* An lvalue such as a[i++] must be evaluated only once. */
	splice_insert(splices, node->begin, "({ __auto_type cld_lvalue = &(");
	splice_token(perturber->syntax, splices, formula->name,
		     arena_printf(splices->arena, "); *cld_lvalue =%s", call));
	return ", *cld_lvalue); })";
}

/* sincos() stores the cosine through a pointer, so that value is perturbed afterwards. */
static const char *perturb_sincos(struct perturber *perturber, const struct syntax_node *node,
				  int ulp)
{
	struct arena *arena = perturber->instrumenter.arena;
	const char *call = wrapper_call(perturber, &any_result, node, &node, "a", ulp);

	if (!node_is_pure(perturber->syntax, node->children[2]))
		return perturb_result(perturber, node, ulp);
	splice_insert(&perturber->instrumenter.splices, node->begin,
		      arena_printf(arena, "({ %s cld_sine =%s", node_type_name(node, arena), call));
	return arena_printf(arena, "); *(%1$s) =%2$s*(%1$s)); cld_sine; })",
			    node_text(perturber->syntax, node->children[2], arena), call);
}

static const char *perturb_call(struct perturber *perturber, const struct syntax_node *node,
				const struct formula *formula)
{
	const struct wrapper_spec *spec = wrapper_for(perturber, formula);
	int ulp = allowed_ulp(perturber, formula, node);

	if (math_function_is(formula->function, "sincos"))
		return perturb_sincos(perturber, node, ulp);
	if (!spec)
		return math_function_is_loose(formula->function)
			       ? perturb_result(perturber, node, ulp)
			       : "";

	struct token open =
		peek_nonblank(syntax_scan(perturber->syntax, node->children[0]->end, node->end));
	size_t operand_count = MIN(node->child_count - 1, strlen("abc"));
	const char *letters = must(arena_copy(perturber->instrumenter.arena, "abc", operand_count));
	splice_replace(&perturber->instrumenter.splices, node->begin,
		       syntax_offset(perturber->syntax, open.text) + 1,
		       wrapper_call(perturber, spec, node,
				    (const struct syntax_node *const *)node->children + 1, letters,
				    ulp));
	return "";
}

/*
 * Conversions round alike on every device, but the program that made a file of --expect may not
 * have them.
 */
static const char *perturb_conversion(struct perturber *perturber, const struct syntax_node *node,
				      struct token name)
{
	const struct syntax_node *from =
		node->child_count ? node->children[node->child_count - 1] : NULL;
	struct arena *arena = perturber->instrumenter.arena;
	bool is_cast = node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node);
	bool is_call = token_begins_with(name, "convert_") && !token_contains(name, "_rt");

	if (!(is_cast || is_call) || !from || !from->leaf || from->lanes != node->lanes)
		return "";

	/* An integer has more digits than a floating-point number of the same size. */
	bool may_round = node_is_real(from) ? from->leaf->size > node->leaf->size
					    : from->leaf->size >= node->leaf->size;
	if (!may_round)
		return "";

	const char *type = node_type_name(node, arena);
	struct wrapper_spec spec = {
		.word = "convert",
		.result = must(arena_printf(arena, "convert_%s(a)", type)),
		.error = must(arena_printf(arena, "convert_%s(convert_%s(r) != a)", type,
					   node_type_name(from, arena))),
		.slack = "0",
	};
	splice_insert(&perturber->instrumenter.splices, from->begin,
		      wrapper_call(perturber, &spec, node, &from, "a", 1));
	return ")";
}

static void find_unmodelled(struct perturber *perturber, const struct syntax_node *node,
			    const struct formula *formula)
{
	struct token name = formula->name;

	if (formula->kind == FORMULA_IMAGE && node_is_real(node) && formula->operand_count &&
	    node_is_real(formula->operands[0]))
		perturber->unmodelled = "the filtering of images has no fixed precision";
	for (size_t i = 0; node->kind == CXCursor_CallExpr && i < perturber->syntax->function_count;
	     i++)
		if (token_is(name, perturber->syntax->functions[i].name) &&
		    !syntax_function_named(perturber->syntax, name))
			perturber->unmodelled = "the kernel calls a function of another program";
	if (token_begins_with(name, "atom") && node_is_real(node) && !token_contains(name, "xchg"))
		perturber->unmodelled = "the kernel has floating-point atomics";
}

static const char *perturb_node(struct perturber *perturber, const struct syntax_node *node)
{
	struct formula formula = formula_of(perturber->syntax, node);
	bool is_call = node->kind == CXCursor_CallExpr;

	find_unmodelled(perturber, node, &formula);
	if (node->kind == CXCursor_UnaryOperator)
		return "";
	if (formula.kind == FORMULA_SUM || formula.kind == FORMULA_FUNCTION)
		return is_call ? perturb_call(perturber, node, &formula)
			       : perturb_operator(perturber, node, &formula);
	if (!node_is_real(node))
		return "";
	if (formula.kind == FORMULA_IMAGE)
		return perturb_result(perturber, node, 2);
	if (is_call && name_is_collective(formula.name) &&
	    (token_contains(formula.name, "_add") || token_contains(formula.name, "_mul")))
		return perturb_result(perturber, node, BUILTIN_ULP);
	return perturb_conversion(perturber, node, formula.name);
}

static void perturb_tree(struct perturber *perturber, const struct syntax_node *node)
{
	if (node->is_constant || node->kind == CXCursor_AsmStmt)
		return;

	const char *closing = perturb_node(perturber, node);
	for (size_t i = 0; i < node->child_count; i++)
		perturb_tree(perturber, node->children[i]);
	if (*closing)
		splice_insert(&perturber->instrumenter.splices, node->end, closing);
}

struct perturbed_source perturb_source(const struct code *code,
				       const struct fp_rules rules[SIDE_COUNT], struct arena *arena)
{
	struct perturber perturber = {&code->syntax, rules, .unmodelled = NULL};

	if (code->syntax.error)
		perturber.unmodelled = must(
			arena_printf(arena, "libclang does not understand all of the kernel (%s)",
				     code->syntax.error));
	instrumenter_begin(&perturber.instrumenter, code, runtime, arena);
	for (size_t i = 0; i < code->syntax.function_count; i++)
		if (code->syntax.functions[i].body)
			perturb_tree(&perturber, code->syntax.functions[i].body);
	return (struct perturbed_source){instrumenter_end(&perturber.instrumenter),
					 perturber.unmodelled};
}
