/* Applies edits to sites, as splices on the preprocessed text. */
#include <assert.h>

#include "analysis/instrument/code_private.h"
#include "analysis/instrument/sites.h"
#include "lib/clc/source/splice.h"
#include "lib/util/util.h"

#define NO_CONTRACTION "_Pragma(\"OPENCL FP_CONTRACT OFF\") "

struct rewriter {
	const struct syntax *syntax;
	/* For each node. */
	enum edit_kind *edit_kinds;
	bool *is_edited, *is_uncontracted;
	struct splices splices;
	struct arena *arena;
};

static struct token word_after(const struct rewriter *rewriter, size_t offset)
{
	return peek_nonblank(syntax_scan(rewriter->syntax, offset, rewriter->syntax->text.size));
}

static void replace_word(struct rewriter *rewriter, struct token word, const char *text)
{
	splice_token(rewriter->syntax, &rewriter->splices, word, text);
}

/* Whether the node and its semicolon can be put in braces. */
static bool is_statement(const struct rewriter *rewriter, const struct syntax_node *node)
{
	const struct syntax_node *parent = node->parent;

	if (node->kind == CXCursor_ReturnStmt)
		return true;
	if (node->kind >= CXCursor_FirstStmt || parent->kind < CXCursor_FirstStmt ||
	    parent->kind == CXCursor_DeclStmt || parent->kind == CXCursor_ReturnStmt ||
	    (parent->parent && parent->parent->kind == CXCursor_StmtExpr))
		return false;
	if (parent->kind == CXCursor_ForStmt && node != parent->children[parent->child_count - 1])
		return false;
	return token_is(word_after(rewriter, node->end), ";");
}

/*
 * The node to wrap in a block for the pragma: the enclosing statement if possible, or else the site
 * itself.
 */
static const struct syntax_node *block_for(const struct rewriter *rewriter,
					   const struct syntax_node *site)
{
	for (const struct syntax_node *node = site; node->parent; node = node->parent) {
		if (is_statement(rewriter, node))
			return node;
		if (node->kind >= CXCursor_FirstStmt)
			break;
	}
	return site;
}

static const char *conversion_to(const struct rewriter *rewriter, const char *leaf, unsigned lanes)
{
	return lanes > 1 ? arena_printf(rewriter->arena, "convert_%s%u(", leaf, lanes)
			 : arena_printf(rewriter->arena, "(%s)(", leaf);
}

/* Turns the commas of a call into operators. */
static void make_operators(struct rewriter *rewriter, const struct syntax_node *call,
			   const char *opening, const char *const operators[2])
{
	replace_word(rewriter, node_token(rewriter->syntax, call), opening);
	for (size_t i = 1; i + 1 < call->child_count && i <= 2; i++)
		replace_word(rewriter, word_after(rewriter, call->children[i]->end),
			     operators[i - 1]);
}

/*
 * Replaces an approximate function with the ordinary one. Returns whether a parenthesis is left
 * open.
 */
static bool make_ordinary(struct rewriter *rewriter, const struct syntax_node *call)
{
	struct formula formula = formula_of(rewriter->syntax, call);

	if (!formula.approximation)
		return false;
	if (math_function_is(formula.function, "/"))
		make_operators(rewriter, call, "(", (const char *[]){") / (", ""});
	else if (math_function_is(formula.function, "recip"))
		make_operators(rewriter, call, "(1.0f / ", (const char *[]){"", ""});
	else
		replace_word(rewriter, formula.name, formula.function->name);
	return math_function_is(formula.function, "/") ||
	       math_function_is(formula.function, "recip");
}

/* Makes the splices at a site's beginning and inside it. Returns the text that must follow it. */
static const char *edit_site(struct rewriter *rewriter, const struct syntax_node *node)
{
	bool is_call = node->kind == CXCursor_CallExpr;

	switch (rewriter->edit_kinds[node->number]) {
	case EDIT_SPLIT:
		if (is_call)
			make_operators(rewriter, node, "(", (const char *[]){") * (", ") + ("});
		return is_call ? ")" : "";
	case EDIT_FUSE:
		replace_word(rewriter, node_token(rewriter->syntax, node), "fma");
		return "";
	case EDIT_PRECISE:
		return make_ordinary(rewriter, node) ? ")" : "";
	default:
		if (node->kind == CXCursor_CompoundAssignOperator)
			return "";
		splice_insert(&rewriter->splices, node->begin,
			      conversion_to(rewriter, "float", node->lanes));
		return make_ordinary(rewriter, node) ? "))" : ")";
	}
}

static bool is_widened_operand(const struct rewriter *rewriter, const struct syntax_node *node)
{
	const struct syntax_node *parent = node->parent;

	return parent && rewriter->is_edited[parent->number] &&
	       rewriter->edit_kinds[parent->number] == EDIT_WIDEN && node_is_real(node) &&
	       !(parent->kind == CXCursor_CompoundAssignOperator && node == parent->children[0]);
}

static void rewrite_tree(struct rewriter *rewriter, const struct syntax_node *node)
{
	struct splices *splices = &rewriter->splices;
	bool is_widened = is_widened_operand(rewriter, node);
	bool is_block = rewriter->is_uncontracted[node->number];
	bool is_whole = is_block && is_statement(rewriter, node);

	if (is_widened)
		splice_insert(splices, node->begin,
			      conversion_to(rewriter, "double", node_unwrapped(node)->lanes));
	if (is_block)
		splice_insert(splices, node->begin,
			      is_whole ? "{ " NO_CONTRACTION : "({ " NO_CONTRACTION);

	const char *closing = rewriter->is_edited[node->number] ? edit_site(rewriter, node) : "";
	for (size_t i = 0; i < node->child_count; i++)
		rewrite_tree(rewriter, node->children[i]);
	if (*closing)
		splice_insert(splices, node->end, closing);
	if (is_whole)
		replace_word(rewriter, word_after(rewriter, node->end), "; }");
	else if (is_block)
		splice_insert(splices, node->end, "; })");
	if (is_widened)
		splice_insert(splices, node->end, ")");
}

struct program_texts code_edit_sites(const struct code *code, const struct site_edit *edits,
				     size_t count, struct arena *arena)
{
	size_t nodes = code->syntax.node_count;
	struct rewriter rewriter = {
		.syntax = &code->syntax,
		.edit_kinds = must(arena_alloc(arena, nodes, sizeof *rewriter.edit_kinds)),
		.is_edited = must(arena_alloc(arena, nodes, sizeof(bool))),
		.is_uncontracted = must(arena_alloc(arena, nodes, sizeof(bool))),
		.splices.arena = arena,
		.arena = arena,
	};

	for (size_t i = 0; i < count; i++) {
		const struct syntax_node *node = edits[i].site->node;

		assert(site_edit_applies(edits[i].site, edits[i].edit_kind));
		rewriter.is_edited[node->number] = true;
		rewriter.edit_kinds[node->number] = edits[i].edit_kind;
		if (edits[i].edit_kind == EDIT_SPLIT)
			rewriter.is_uncontracted[block_for(&rewriter, node)->number] = true;
	}
	for (size_t i = 0; i < code->syntax.function_count; i++)
		if (code->syntax.functions[i].body)
			rewrite_tree(&rewriter, code->syntax.functions[i].body);
	return code_apply_splices(code, &rewriter.splices, arena);
}
