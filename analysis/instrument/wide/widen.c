/*
 * Walks the syntax tree for what changing the type names does not widen: literals, sizeof, masks,
 * and built-in functions that exist only for float.
 */
#include <ctype.h>

#include "analysis/instrument/wide/widen_private.h"

/* Flags under which double arithmetic would not follow IEEE 754. */
#define LOOSE_FLAGS RELAXING_FLAGS " -cl-denorms-are-zero"

static const char common_macros[] =
	/* A pointer of the wrong width must be an error, not a warning. */
	"#pragma clang diagnostic error \"-Wincompatible-pointer-types\"\n"
	"#pragma clang diagnostic ignored \"-Wincompatible-pointer-types-discards-qualifiers\"\n"
	"#define cld_divide(a, b) ((a) / (b))\n"
	"#define cld_recip(a) (1 / (a))\n";

/*
 * The masks of select() and the indices of shuffle() must be as wide as the lanes that they choose.
 * A mask is sign-extended, since its highest bit decides.
 */
static const char *macros_for(enum width width, struct arena *arena)
{
	static const char *const suffixes[] = {"", "2", "3", "4", "8", "16"};
	const char *real = width ? "double" : "float", *integer = width ? "long" : "int";
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);

	fprintf(out, "%s#define cld_bits as_%s\n", common_macros, integer);
	for (size_t i = 0; i < COUNT_OF(suffixes); i++)
		fprintf(out,
			"#define cld_wide%1$s %2$s%1$s\n"
			"#define cld_widen%1$s convert_%2$s%1$s\n"
			"#define cld_mask%1$s(...) convert_%3$s%1$s(as_int%1$s((__VA_ARGS__)))\n"
			"#define cld_indices%1$s convert_u%3$s%1$s\n",
			suffixes[i], real, integer);
	return text_buffer_close(&buffer, arena).data;
}

/* The conversion function `name` for the node's number of lanes: "cld_widen4". */
static const char *converter(const struct widener *widener, const char *name,
			     const struct syntax_node *node)
{
	return must(arena_printf(widener->arena, "%s%s", name,
				 lanes_suffix(node->lanes, widener->arena)));
}

static bool has_float_child(const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		if (node_is_float(node->children[i]))
			return true;
	return false;
}

struct token builtin_of(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token name = node_token(syntax, node);

	return node->kind == CXCursor_CallExpr && !syntax_function_named(syntax, name)
		       ? name
		       : token_of("");
}

static bool takes_narrow_floats(struct token name)
{
	return token_begins_with(name, "read_image") || token_begins_with(name, "write_image") ||
	       token_is(name, "printf");
}

static bool gives_narrow_floats(struct token name)
{
	return token_begins_with(name, "read_image") || token_begins_with(name, "vload_half") ||
	       token_begins_with(name, "vloada_half") || token_begins_with(name, "as_float") ||
	       token_is(name, "nan");
}

static bool compares_vectors(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token word = node_token(syntax, node);

	return node->lanes > 1 && !node_is_real(node) && has_float_child(node) &&
	       token_is_among(word,
			      "< <= > >= == != ! && || isequal isnotequal isgreater "
			      "isgreaterequal isless islessequal islessgreater isfinite isinf "
			      "isnan isordered isunordered signbit");
}

/* The function that must convert the node's result, or NULL. */
static const char *conversion_of_result(const struct widener *widener,
					const struct syntax_node *node)
{
	if (node_is_float(node) && gives_narrow_floats(builtin_of(widener->syntax, node)))
		return converter(widener, "cld_widen", node);
	return compares_vectors(widener->syntax, node) ? converter(widener, "convert_int", node)
						       : NULL;
}

/* The function that must convert the node to suit its parent expression, or NULL. */
static const char *conversion_of_operand(const struct widener *widener,
					 const struct syntax_node *node)
{
	const struct syntax_node *user = node->parent;
	struct token name = user ? builtin_of(widener->syntax, user) : token_of("");
	bool is_last = user && node == user->children[user->child_count - 1];

	if (!user || !node->leaf)
		return NULL;
	if (takes_narrow_floats(name))
		return node_is_float(node) ? converter(widener, "convert_float", node) : NULL;
	if (node_is_float(node))
		return name.length && !node_is_float(node_unconverted(node))
			       ? converter(widener, "cld_widen", node_unconverted(node))
			       : NULL;
	if (!node_is_float(user))
		return NULL;
	if (token_is_among(name, "shuffle shuffle2") && is_last)
		return converter(widener, "cld_indices", node);
	if ((token_is(name, "select") && is_last) ||
	    (user->kind == CXCursor_ConditionalOperator && node->lanes > 1))
		return converter(widener, "cld_mask", node);
	return NULL;
}

/* A constant's spelling in double: 0.1 for 0.1f, M_PI for M_PI_F. NULL for any other constant. */
static const char *literal_in_double(const struct syntax *syntax, const struct syntax_node *node,
				     struct arena *arena)
{
	const char *text = node_text(syntax, node, arena);
	int length = (int)strlen(text);

	if (strncmp(text, "M_", 2) == 0)
		return must(arena_printf(arena, "%.*s", length - (int)strlen("_F"), text));
	if (isalpha((unsigned char)*text) || tolower((unsigned char)text[length - 1]) != 'f')
		return NULL;
	return must(arena_printf(arena, "%.*s", length - 1, text));
}

static bool is_float_literal(const struct syntax_node *node)
{
	return node->kind == CXCursor_FloatingLiteral && node_is_float(node);
}

bool widen_changes_literals(const struct code *code)
{
	SCOPED_ARENA(arena);

	for (size_t i = 0; i < code->syntax.node_count; i++) {
		const struct syntax_node *node = code->syntax.nodes[i];
		const char *text = is_float_literal(node)
					   ? literal_in_double(&code->syntax, node, &arena)
					   : NULL;

		if (text && (*text == 'M' || strtod(text, NULL) != strtof(text, NULL)))
			return true;
	}
	return false;
}

/* Uses a cast, not a call, since the literal may have to stay a constant expression. */
static void widen_literal(struct widener *widener, const struct syntax_node *node)
{
	const char *text = widener->width == WIDTH_DOUBLE_WITH_LITERALS
				   ? literal_in_double(widener->syntax, node, widener->arena)
				   : NULL;

	splice_insert(widener->splices, node->begin, "((cld_wide)");
	if (text)
		splice_replace(widener->splices, node->begin, node->end, text);
	splice_insert(widener->splices, node->end, ")");
}

static const char *ordinary_name(const struct math_function *function)
{
	if (math_function_is(function, "/"))
		return "cld_divide";
	return math_function_is(function, "recip") ? "cld_recip" : function->name;
}

/* The native_, half_ and fast_ functions exist only for float, so ordinary ones replace them. */
static void rename_builtin(struct widener *widener, const struct syntax_node *node)
{
	struct token name = builtin_of(widener->syntax, node);
	const struct math_function *function = math_function_named(name.text, name.length);
	const char *text = NULL;

	if (token_begins_with(name, "convert_float"))
		text = converter(widener, "cld_widen", node);
	else if (widener->width && function && approximation_named(name.text, name.length))
		text = ordinary_name(function);
	if (text)
		splice_token(widener->syntax, widener->splices, name, text);
}

static void widen_node(struct widener *widener, const struct syntax_node *node)
{
	if (is_float_literal(node)) {
		widen_literal(widener, node);
	} else if (node->kind == CXCursor_UnaryExpr) {
		/*
		 * sizeof keeps its original value: kernels use it for offsets in global memory, or
		 * to count an array's elements.
		 */
		splice_replace(
			widener->splices, node->begin, node->end,
			arena_printf(widener->arena, "((%s)%zu)", node->leaf->name, node->value));
	} else if (!node->is_static && !widen_access(widener, node) &&
		   !(builtin_of(widener->syntax, node).length &&
		     widen_vector_access(widener, node))) {
		rename_builtin(widener, node);
		widen_children(widener, node);
	}
}

void widen_tree(struct widener *widener, const struct syntax_node *node)
{
	const char *conversions[] = {conversion_of_operand(widener, node),
				     conversion_of_result(widener, node)};
	const char *opening = "", *closing = "";

	for (size_t i = 0; i < COUNT_OF(conversions); i++) {
		if (!conversions[i])
			continue;
		opening = must(arena_printf(widener->arena, "%s %s(", opening, conversions[i]));
		closing = must(arena_printf(widener->arena, "%s)", closing));
	}
	if (*opening)
		splice_insert(widener->splices, node->begin, opening);
	widen_node(widener, node);
	if (*closing)
		splice_insert(widener->splices, node->end, closing);
}

void widen_children(struct widener *widener, const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		widen_tree(widener, node->children[i]);
}

/* Local memory that the host allocates needs twice the size. */
static const struct argument *wide_arguments(const struct code *code, struct arena *arena)
{
	const struct command *command = &code->launch->command;
	const struct syntax_function *kernel = code->syntax.kernel;
	struct argument *arguments =
		must(arena_alloc(arena, command->argument_count, sizeof *arguments));

	for (size_t i = 0; i < command->argument_count; i++) {
		arguments[i] = command->arguments[i];
		if (arguments[i].kind == ARG_EMPTY && i < kernel->parameter_count &&
		    node_is_wide(&kernel->parameters[i]))
			arguments[i].size *= 2;
	}
	return arguments;
}

bool widen_applies(const struct code *code)
{
	for (size_t i = 0; i < code->syntax.node_count; i++)
		if (node_is_float(code->syntax.nodes[i]))
			return true;
	return false;
}

struct instrumented_kernel widen(const struct code *code, enum width width, struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct widener widener = {code, syntax, width, .splices = &widener.instrumenter.splices,
				  .arena = arena};

	instrumenter_begin(&widener.instrumenter, code,
			   must(arena_printf(arena, "%s%s", macros_for(width, arena),
					     shadow_runtime(code, arena))),
			   arena);
	shadow_attach(&widener);
	widen_arguments(&widener);
	widen_type_names(&widener);
	for (size_t i = 0; i < syntax->function_count; i++)
		if (syntax->functions[i].body)
			widen_tree(&widener, syntax->functions[i].body);
	return (struct instrumented_kernel){
		.text = instrumenter_end(&widener.instrumenter),
		.buffer.size = shadow_size(code),
		.dropped_flags = width ? LOOSE_FLAGS : NULL,
		.arguments = width ? wide_arguments(code, arena) : NULL,
	};
}
