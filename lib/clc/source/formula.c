#include "lib/clc/source/formula.h"

#include <assert.h>

#include "lib/util/text_buffer.h"

bool node_is_implicit(const struct syntax_node *node)
{
	return node->kind == CXCursor_UnexposedExpr && node->child_count == 1 &&
	       node->children[0]->begin == node->begin && node->children[0]->end == node->end;
}

const struct syntax_node *node_unwrapped(const struct syntax_node *node)
{
	while (node->child_count == 1 &&
	       (node->kind == CXCursor_ParenExpr ||
		(node_is_implicit(node) && node->children[0]->leaf == node->leaf &&
		 node->children[0]->is_bool == node->is_bool)))
		node = node->children[0];
	return node;
}

static bool is_binary(const struct syntax_node *node)
{
	return node->child_count == 2 && (node->kind == CXCursor_BinaryOperator ||
					  node->kind == CXCursor_CompoundAssignOperator);
}

struct token node_token(const struct syntax *syntax, const struct syntax_node *node)
{
	if (is_binary(node))
		return peek_nonblank(syntax_scan(syntax, node->children[0]->end, node->end));
	if (node->kind == CXCursor_CallExpr && node->child_count)
		return peek_nonblank(
			syntax_scan(syntax, node_unwrapped(node->children[0])->begin, node->end));
	if (node->kind != CXCursor_UnaryOperator || !node->child_count)
		return (struct token){TOKEN_END, "", 0};

	const struct syntax_node *operand = node->children[0];
	return peek_nonblank(syntax_scan(
		syntax, operand->begin > node->begin ? node->begin : operand->end, node->end));
}

bool node_is_shared_lvalue(const struct syntax_node *node)
{
	node = node_unwrapped(node);
	/* Lanes do not always keep the address space of their vector. */
	if (node->kind == CXCursor_UnexposedExpr && node->child_count == 1 &&
	    !node_is_implicit(node) && node->children[0]->lanes > 1)
		return node_is_shared_lvalue(node->children[0]);
	return !node->is_pointer && node->type_flags & (TYPE_FLAG_GLOBAL | TYPE_FLAG_CONSTANT |
							TYPE_FLAG_LOCAL | TYPE_FLAG_GENERIC);
}

static bool is_work_item_function(struct token name)
{
	return token_begins_with(name, "get_") && !token_begins_with(name, "get_image_");
}

bool node_is_pure(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token word = node_token(syntax, node);

	if (node->kind == CXCursor_CompoundAssignOperator || node->kind == CXCursor_StmtExpr ||
	    token_is_among(word, "= ++ --"))
		return false;
	if (node->kind == CXCursor_CallExpr &&
	    (syntax_function_named(syntax, word) ||
	     !(is_work_item_function(word) || token_is_among(word, "mad24 mul24 min max clamp"))))
		return false;
	for (size_t i = 0; i < node->child_count; i++)
		if (!node_is_pure(syntax, node->children[i]))
			return false;
	return true;
}

const char *node_type_name(const struct syntax_node *node, struct arena *arena)
{
	if (node->is_bool)
		return "bool";
	assert(node->leaf);
	return node->lanes > 1 ? type_vector(node->leaf, node->lanes, arena)->name
			       : node->leaf->name;
}

const char *node_text(const struct syntax *syntax, const struct syntax_node *node,
		      struct arena *arena)
{
	struct scanner scanner = syntax_scan(syntax, node->begin, node->end);
	struct text_buffer buffer;
	FILE *out = text_buffer_open(&buffer);
	struct token before = {TOKEN_END, scanner.at, 0};

	for (struct token token; (token = scan_nonblank(&scanner)).kind; before = token) {
		bool is_apart = token.text > before.text + before.length &&
				!token_is_among(before, "( [") && !token_is_among(token, ") ] ,") &&
				!(before.kind == TOKEN_NAME && token_is_among(token, "( ["));

		fprintf(out, "%s%.*s", is_apart ? " " : "", (int)token.length, token.text);
	}
	return text_buffer_close(&buffer, arena).data;
}

bool name_is_collective(struct token name)
{
	return token_is_among(name, "barrier wait_group_events") ||
	       token_begins_with(name, "work_group_") || token_begins_with(name, "sub_group_") ||
	       token_begins_with(name, "intel_sub_group_");
}

static void add_operand(struct formula *formula, const struct syntax_node *operand)
{
	operand = node_unwrapped(operand);
	if (operand->leaf && formula->operand_count < MAX_FORMULA_OPERANDS)
		formula->operands[formula->operand_count++] = operand;
}

static struct term add_term(const struct syntax *syntax, struct formula *formula,
			    const struct syntax_node *operand, bool is_negated)
{
	const struct syntax_node *inner = node_unwrapped(operand);
	bool flips = false;

	while (inner->kind == CXCursor_UnaryOperator && token_is(node_token(syntax, inner), "-")) {
		inner = node_unwrapped(inner->children[0]);
		flips = !flips;
	}
	if (!is_binary(inner) || inner->is_constant || !token_is(node_token(syntax, inner), "*")) {
		add_operand(formula, operand);
		return (struct term){is_negated, NULL};
	}
	add_operand(formula, inner->children[0]);
	add_operand(formula, inner->children[1]);
	return (struct term){is_negated != flips, inner};
}

static void describe_operator(const struct syntax *syntax, const struct syntax_node *node,
			      struct formula *formula)
{
	const struct syntax_node *left = node->children[0], *right = node->children[1];

	formula->is_update = node->kind == CXCursor_CompoundAssignOperator;

	struct token word = formula_operator(formula);
	if (!left->leaf || !right->leaf || token_is_among(word, "= , && ||"))
		return;
	if (node_is_real(right) && token_is_among(word, "+ -")) {
		formula->kind = FORMULA_SUM;
		formula->terms[0] = add_term(syntax, formula, left, false);
		formula->terms[1] = add_term(syntax, formula, right, token_is(word, "-"));
		return;
	}
	if (token_is_among(word, "< <= > >= == !=")) {
		formula->kind = FORMULA_COMPARISON;
	} else if (node_is_real(right)) {
		formula->function = math_function_named(word.text, word.length);
		formula->kind = formula->function ? FORMULA_FUNCTION : FORMULA_NONE;
	} else {
		formula->kind = FORMULA_INTEGER;
	}
	add_operand(formula, left);
	add_operand(formula, right);
}

static enum formula_kind kind_of_call(const struct syntax_node *node, const struct formula *formula)
{
	struct token name = formula->name;

	if (formula->function)
		return FORMULA_FUNCTION;
	if (is_work_item_function(name))
		return FORMULA_WORK_ITEM;
	if (token_begins_with(name, "read_image"))
		return FORMULA_IMAGE;
	if (token_begins_with(name, "vload") || token_begins_with(name, "atom") ||
	    name_is_collective(name))
		return FORMULA_READ;
	if (token_begins_with(name, "convert_") && formula->operand_count &&
	    node_is_real(formula->operands[0]) && !node_is_real(node))
		return FORMULA_CONVERSION;
	return token_is_among(name, "mul24 mad24") ? FORMULA_INTEGER : FORMULA_BUILTIN;
}

static void describe_call(const struct syntax *syntax, const struct syntax_node *node,
			  struct formula *formula)
{
	struct token name = formula->name;

	if (syntax_function_named(syntax, name) || token_is(name, "printf") ||
	    token_begins_with(name, "__builtin"))
		return;
	for (size_t i = 1; i < node->child_count; i++)
		add_operand(formula, node->children[i]);
	if (node_is_real(node) && formula->operand_count && node_is_real(formula->operands[0]))
		formula->function = math_function_named(name.text, name.length);
	if (formula->function)
		formula->approximation = approximation_named(name.text, name.length);
	formula->kind = kind_of_call(node, formula);
}

static bool is_conversion(const struct syntax_node *node)
{
	return (node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node)) &&
	       node->child_count && node_is_real(node->children[node->child_count - 1]) &&
	       !node_is_real(node) && !node->is_bool;
}

struct formula formula_of(const struct syntax *syntax, const struct syntax_node *node)
{
	struct formula formula = {.name = node_token(syntax, node)};

	if (!node->leaf || node->is_constant)
		return formula;
	if (is_binary(node)) {
		describe_operator(syntax, node, &formula);
	} else if (node->kind == CXCursor_CallExpr) {
		describe_call(syntax, node, &formula);
	} else if (node_is_real(node) && token_is(formula.name, "-")) {
		formula.kind = FORMULA_FUNCTION;
		formula.function = math_function_named("negation", strlen("negation"));
		add_operand(&formula, node->children[0]);
	} else if (is_conversion(node)) {
		formula.kind = FORMULA_CONVERSION;
		add_operand(&formula, node->children[node->child_count - 1]);
	} else if (node_is_shared_lvalue(node)) {
		formula.kind = FORMULA_READ;
	}
	return formula;
}

const char *formula_name(const struct formula *formula, struct arena *arena)
{
	struct token word = formula_operator(formula);
	const struct term *terms = formula->terms;

	if (formula_is_fusable(formula)) {
		const char *first = terms[0].product ? "a*b" : "a", *second = "c";

		if (terms[1].product)
			second = terms[0].product ? "c*d" : "b*c";
		return must(arena_printf(arena, "%s%s%c%s", terms[0].is_negated ? "-" : "", first,
					 terms[1].is_negated ? '-' : '+', second));
	}
	if (!word.length)
		return formula->kind == FORMULA_CONVERSION ? "conversion" : "value";
	return must(arena_copy(arena, word.text, word.length));
}
