/*
 * Recognises the textbook reduction
 *
 *	for (s = SIZE / 2; s > 0; s /= 2) {
 *		if (id < s)
 *			part[id] += part[id + s];
 *		barrier(CLK_LOCAL_MEM_FENCE);
 *	}
 *
 * which covers the work-group only if SIZE is the group's size and a power of two. A kernel that
 * does anything more about the rest may be right, so only the plain form counts.
 */
#include <inttypes.h>

#include "analysis/instrument/code_private.h"
#include "analysis/instrument/sizes/loops.h"
#include "analysis/instrument/sizes/sizes.h"
#include "lib/clc/source/splice.h"
#include "lib/util/util.h"

struct reduction {
	const struct syntax *syntax;
	const struct syntax_node *node;
	struct counting_loop loop;
	/* The comparison `id < s`, and its `id`. */
	const struct syntax_node *test, *id;
	int dimension;
};

static bool is_zero(const struct syntax *syntax, const struct syntax_node *node)
{
	return node_uncast(node)->kind == CXCursor_IntegerLiteral && !node_constant(syntax, node);
}

static bool runs_down_to_one(const struct reduction *reduction)
{
	const struct syntax *syntax = reduction->syntax;
	const struct syntax_node *condition = reduction->loop.condition;

	if (!node_has_operator(syntax, condition, "> != >="))
		return nodes_are_alike(syntax, condition, reduction->loop.counter);
	if (node_has_operator(syntax, condition, ">="))
		return node_constant(syntax, condition->children[1]) == 1;
	return is_zero(syntax, condition->children[1]);
}

/* The body's `if` without an `else`, provided that the rest are barriers. Otherwise NULL. */
static const struct syntax_node *only_branch(const struct reduction *reduction)
{
	const struct syntax_node *body = reduction->loop.body, *branch = NULL;

	for (size_t i = 0; body->kind == CXCursor_CompoundStmt && i < body->child_count; i++) {
		const struct syntax_node *statement = body->children[i];

		if (token_contains(node_token(reduction->syntax, statement), "barrier"))
			continue;
		if (branch || statement->kind != CXCursor_IfStmt || statement->child_count != 2)
			return NULL;
		branch = statement;
	}
	return branch;
}

static bool find_test(struct reduction *reduction)
{
	const struct syntax *syntax = reduction->syntax;
	const struct syntax_node *branch = only_branch(reduction);

	if (!branch)
		return false;
	reduction->test = node_uncast(branch->children[0]);
	while (node_has_operator(syntax, reduction->test, "&&"))
		reduction->test = node_uncast(reduction->test->children[0]);
	if (!node_has_operator(syntax, reduction->test, "< >"))
		return false;

	size_t smaller = node_has_operator(syntax, reduction->test, "<") ? 0 : 1;
	reduction->id = reduction->test->children[smaller];
	reduction->dimension = node_dimension(syntax, reduction->id, "get_local_id");
	return reduction->dimension >= 0 &&
	       nodes_are_alike(syntax, reduction->test->children[1 - smaller],
			       reduction->loop.counter);
}

static bool is_local_element(const struct syntax_node *node)
{
	return node->kind == CXCursor_ArraySubscriptExpr && node->child_count == 2 &&
	       node_is_shared_lvalue(node) && node->children[0]->type_flags & TYPE_FLAG_LOCAL;
}

static bool is_folded_array(const struct reduction *reduction, const struct syntax_node *array)
{
	const struct syntax *syntax = reduction->syntax;

	for (size_t i = 0; i < syntax->node_count; i++)
		if (node_is_within(syntax->nodes[i], reduction->node) &&
		    is_local_element(syntax->nodes[i]) &&
		    nodes_are_alike(syntax, syntax->nodes[i]->children[0], array))
			return true;
	return false;
}

static bool is_conditional(const struct syntax_node *node)
{
	for (; node; node = node->parent)
		if (node->kind == CXCursor_IfStmt && node->child_count == 2)
			return true;
	return false;
}

/* Whether the node gives the array to a function, which may fold a part of it before the loop. */
static bool lends_array(const struct reduction *reduction, const struct syntax_node *node)
{
	if (node->kind != CXCursor_CallExpr || node->end > reduction->node->begin)
		return false;
	for (size_t i = 1; i < node->child_count; i++)
		if (node->children[i]->type_flags & TYPE_FLAG_LOCAL &&
		    is_folded_array(reduction, node->children[i]))
			return true;
	return false;
}

/*
 * Whether nothing but the loop combines elements: elsewhere, a work-item touches only its own and
 * the first. With `needs_fill`, every work-item must also be seen to have an element that no
 * function is given.
 */
static bool folds_alone(const struct reduction *reduction, bool needs_fill)
{
	const struct syntax *syntax = reduction->syntax;
	bool is_filled = false;

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		if (node_is_within(node, reduction->node)) {
			/* A test for an odd count. */
			if (node_has_operator(syntax, node, "& %"))
				return false;
			continue;
		}
		if (needs_fill && lends_array(reduction, node))
			return false;
		if (!is_local_element(node) || !is_folded_array(reduction, node->children[0]) ||
		    is_zero(syntax, node->children[1]))
			continue;
		if (node_dimension(syntax, node->children[1], "get_local_id") !=
		    reduction->dimension)
			return false;
		if (node->end < reduction->node->begin && !is_conditional(node))
			is_filled = true;
	}
	return is_filled || !needs_fill;
}

/* The first stride if the loop is a plain reduction, or else 0. */
static uint64_t first_stride(struct reduction *reduction, const uint64_t local[3])
{
	const struct syntax *syntax = reduction->syntax;

	if (!reduction->loop.halves || !runs_down_to_one(reduction) || !find_test(reduction))
		return 0;

	const struct syntax_node *whole =
		halved_operand(syntax, node_resolved(syntax, reduction->loop.start));
	uint64_t size = local[reduction->dimension];
	uint64_t stride = node_constant(syntax, reduction->loop.start);
	if (whole && node_dimension(syntax, whole, "get_local_size") == reduction->dimension)
		stride = size / 2;
	return folds_alone(reduction, stride != size / 2) ? stride : 0;
}

/* A stride that is more than half the size was chosen with the rest in mind. */
static bool covers(uint64_t stride, uint64_t size)
{
	return 2 * stride >= size && (__builtin_popcountll(stride) == 1 || 2 * stride > size);
}

static void mend(const struct reduction *reduction, struct splices *splices)
{
	const struct syntax *syntax = reduction->syntax;
	const struct syntax_node *start = reduction->loop.start;
	struct arena *arena = splices->arena;
	const char *size = must(arena_printf(arena, "get_local_size(%d)", reduction->dimension));

	splice_replace(splices, start->begin, start->end,
		       must(arena_printf(arena, "(1 << (32 - clz((uint)%s - 1))) / 2", size)));
	splice_insert(splices, reduction->test->end,
		      must(arena_printf(arena, " && %s + %s < %s",
					node_text(syntax, reduction->id, arena),
					node_text(syntax, reduction->loop.counter, arena), size)));
}

struct short_reduction code_short_reduction(const struct code *code, const uint64_t local[3],
					    struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct short_reduction found = {0};
	struct splices splices = {.arena = arena};

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];
		struct reduction reduction = {syntax, node, .loop = counting_loop_of(syntax, node)};
		uint64_t stride = first_stride(&reduction, local);

		if (!stride || covers(stride, local[reduction.dimension]))
			continue;
		mend(&reduction, &splices);
		if (!found.stride)
			found = (struct short_reduction){code_location(code, node->begin, arena),
							 stride,
							 .size = local[reduction.dimension]};
	}
	if (splices.count)
		found.mended = code_apply_splices(code, &splices, arena);
	return found;
}
