/*
 * Finds code that computes with its own rounding error. After t = a + b, the expression t - a
 * equals b except for rounding, so its author wants that rounding: to compensate a sum, to split a
 * number, or to round to an integer. In double, such code would compute something else. Operands
 * are compared by their spelling, within one function.
 */
#include "analysis/instrument/wide/widen_private.h"

struct signed_text {
	const char *text;
	int sign;
};

/* `result` is the sum of one or two terms. */
struct equation {
	const char *result;
	struct signed_text terms[2];
	size_t count;
	/* The sum's node. NULL for an assignment, which only gives a sum another name. */
	const struct syntax_node *node;
};

struct equation_search {
	const struct syntax *syntax;
	struct equation *equations;
	size_t count;
	struct arena arena;
};

static const struct syntax_node *without_conversions(const struct syntax_node *node)
{
	while (node->child_count &&
	       (node->kind == CXCursor_ParenExpr || node->kind == CXCursor_CStyleCastExpr ||
		node_is_implicit(node)) &&
	       node_is_real(node->children[node->child_count - 1]))
		node = node->children[node->child_count - 1];
	return node;
}

static struct signed_text term_of(struct equation_search *search, const struct syntax_node *node,
				  int sign);

static struct signed_text product_of(struct equation_search *search, const struct syntax_node *a,
				     const struct syntax_node *b, int sign)
{
	struct signed_text x = term_of(search, a, sign), y = term_of(search, b, 1);
	bool is_sorted = strcmp(x.text, y.text) <= 0;

	return (struct signed_text){
		must(arena_printf(&search->arena, "%s*%s", is_sorted ? x.text : y.text,
				  is_sorted ? y.text : x.text)),
		x.sign * y.sign};
}

static struct signed_text term_of(struct equation_search *search, const struct syntax_node *node,
				  int sign)
{
	node = without_conversions(node);

	struct token word = node_token(search->syntax, node);
	if (node->kind == CXCursor_UnaryOperator && token_is(word, "-"))
		return term_of(search, node->children[0], -sign);
	if (node->kind == CXCursor_BinaryOperator && token_is(word, "*"))
		return product_of(search, node->children[0], node->children[1], sign);
	return (struct signed_text){node_text(search->syntax, node, &search->arena), sign};
}

/* An equation whose `result` is still to be set. Anything but a sum is a single term. */
static struct equation terms_of(struct equation_search *search, const struct syntax_node *node)
{
	node = without_conversions(node);

	struct token word = node_token(search->syntax, node);
	struct syntax_node *const *operands = node->children;
	if (node->kind == CXCursor_CallExpr && token_is_among(word, "fma mad") &&
	    node->child_count == 4)
		return (struct equation){.terms = {product_of(search, operands[1], operands[2], 1),
						   term_of(search, operands[3], 1)},
					 .count = 2};
	if (node->child_count == 2 && token_is_among(word, "+ - += -="))
		return (struct equation){
			.terms = {term_of(search, operands[0], 1),
				  term_of(search, operands[1], *word.text == '-' ? -1 : 1)},
			.count = 2};

	struct equation single = {.count = 1};
	single.terms[0] = term_of(search, node, 1);
	return single;
}

static const char *assigned_name(struct equation_search *search, const struct syntax_node *node)
{
	const struct syntax_node *initialiser = node->children[node->child_count - 1];
	struct token name = declared_name(search->syntax, node->begin, initialiser->begin);

	return must(arena_copy(&search->arena, name.text, name.length));
}

static void add_equation(struct equation_search *search, const struct syntax_node *node)
{
	struct token word = node_token(search->syntax, node);
	bool is_declaration = node->kind == CXCursor_VarDecl && node->child_count;
	struct equation equation;

	if (is_declaration || token_is(word, "=")) {
		equation = terms_of(search, node->children[node->child_count - 1]);
		equation.result = is_declaration ? assigned_name(search, node)
						 : term_of(search, node->children[0], 1).text;
		/* Copying a float rounds nothing; copying a double or a product does. */
		if (equation.count == 1 && !strchr(equation.terms[0].text, '*') &&
		    node_is_float(without_conversions(node->children[node->child_count - 1])))
			return;
	} else if (token_is_among(word, "+ - += -= fma mad") && node->child_count > 1) {
		equation = terms_of(search, node);
		equation.node = node;
		equation.result = node->kind == CXCursor_CompoundAssignOperator
					  ? equation.terms[0].text
					  : term_of(search, node, 1).text;
	} else {
		return;
	}
	*APPEND(&search->arena, search->equations, search->count) = equation;
}

static void collect_equations(struct equation_search *search, const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		collect_equations(search, node->children[i]);
	if (node_is_real(node))
		add_equation(search, node);
}

/* Whether `result` and `other` are added so that a term of the earlier equation cancels. */
static bool cancels_term(const struct equation *earlier, struct signed_text result,
			 struct signed_text other)
{
	for (size_t i = 0; strcmp(earlier->result, result.text) == 0 && i < earlier->count; i++)
		if (strcmp(earlier->terms[i].text, other.text) == 0 &&
		    strcmp(other.text, result.text) != 0 &&
		    result.sign * earlier->terms[i].sign == -other.sign)
			return true;
	return false;
}

static const struct syntax_node *search_body(const struct syntax *syntax,
					     const struct syntax_node *body)
{
	struct equation_search search = {.syntax = syntax};
	const struct syntax_node *found = NULL;

	collect_equations(&search, body);
	for (size_t i = 0; i < search.count && !found; i++) {
		const struct equation *sum = &search.equations[i];

		for (size_t j = 0; sum->node && sum->count == 2 && j < i && !found; j++)
			if (cancels_term(&search.equations[j], sum->terms[0], sum->terms[1]) ||
			    cancels_term(&search.equations[j], sum->terms[1], sum->terms[0]))
				found = sum->node;
	}
	arena_free(&search.arena);
	return found;
}

const struct syntax_node *find_compensation(const struct syntax *syntax)
{
	const struct syntax_node *found = NULL;

	for (size_t i = 0; i < syntax->function_count && !found; i++)
		if (syntax->functions[i].body)
			found = search_body(syntax, syntax->functions[i].body);
	return found;
}
