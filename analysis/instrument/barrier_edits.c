/* Writes the barriers of a plan into the source, and lifts the conditions around barriers. */
#include "analysis/instrument/barriers_private.h"

#define GUARD "if (is_active) "

struct rewriter {
	struct patcher patcher;
	const struct syntax *syntax;
	const bool *varying;
	/* By a node's number: it gets a barrier before it, gets one inside it, or holds any. */
	bool *gets_barrier, *is_split, *holds_barrier;
	bool lifts;
	const char *barrier;
};

static void rewrite(struct rewriter *rewriter, const struct syntax_node *statement,
		    bool is_guarded);

/* Marks the node, what surrounds it, and the calls of its function. */
static void mark_holders(struct rewriter *rewriter, const struct syntax_node *node)
{
	const struct syntax *syntax = rewriter->syntax;
	const struct syntax_function *function = function_of(syntax, node);

	for (; node; node = node->parent) {
		if (rewriter->holds_barrier[node->number])
			return;
		rewriter->holds_barrier[node->number] = true;
	}
	for (size_t i = 0; i < syntax->node_count; i++)
		if (callee_of(syntax, syntax->nodes[i]) == function)
			mark_holders(rewriter, syntax->nodes[i]);
}

static void insert(struct rewriter *rewriter, size_t offset, const char *text)
{
	patcher_replace(&rewriter->patcher, offset, offset, "%s", text);
}

static void close_block_after(struct rewriter *rewriter, const struct syntax_node *statement)
{
	insert(rewriter, statement_end(rewriter->syntax, statement), " }");
}

static bool reads_memory(const struct syntax *syntax, const struct syntax_node *node)
{
	if (node_is_shared_lvalue(node) || node->kind == CXCursor_ArraySubscriptExpr)
		return true;
	if (node->kind == CXCursor_CallExpr && !token_begins_with(node_token(syntax, node), "get_"))
		return true;
	for (size_t i = 0; i < node->child_count; i++)
		if (reads_memory(syntax, node->children[i]))
			return true;
	return false;
}

/* A declaration must stay in its scope, so only its initialisers can be guarded. */
static void guard(struct rewriter *rewriter, const struct syntax_node *statement)
{
	if (statement->kind != CXCursor_DeclStmt) {
		if (statement->kind != CXCursor_NullStmt)
			insert(rewriter, statement->begin, GUARD);
		return;
	}
	for (size_t i = 0; i < statement->child_count; i++) {
		const struct syntax_node *value = node_initialiser(statement->children[i]);

		if (value && value->kind != CXCursor_InitListExpr &&
		    reads_memory(rewriter->syntax, value))
			patcher_replace(&rewriter->patcher, value->begin, value->end,
					"is_active ? %s : 0",
					patcher_quote(&rewriter->patcher, value));
	}
}

/* `a[i] += a[j]` first reads its right side, and stores only after a barrier. */
static void split(struct rewriter *rewriter, const struct syntax_node *assignment, bool is_guarded)
{
	struct patcher *patcher = &rewriter->patcher;
	const struct syntax_node *right = assignment->children[1];
	const char *value = patcher_quote(patcher, right);
	struct token sign = node_token(rewriter->syntax, assignment);

	if (is_guarded)
		value = must(arena_printf(patcher->arena, "is_active ? %s : 0", value));
	patcher_replace(patcher, assignment->begin, statement_end(rewriter->syntax, assignment),
			"{\n    const %s operand = %s;\n    %s\n    %s%s %.*s operand;\n}",
			node_type_name(right->leaf ? right : assignment, patcher->arena), value,
			rewriter->barrier, is_guarded ? GUARD : "",
			patcher_quote(patcher, assignment->children[0]), (int)sign.length,
			sign.text);
}

static bool is_liftable(const struct rewriter *rewriter, const struct syntax_node *node)
{
	return rewriter->lifts && node->kind == CXCursor_IfStmt && node->child_count == 2 &&
	       has_varying_condition(rewriter->varying, node);
}

static void lift(struct rewriter *rewriter, const struct syntax_node *branch)
{
	const struct syntax_node *body = branch->children[1];
	const char *condition = patcher_quote(&rewriter->patcher, branch->children[0]);

	if (body->kind == CXCursor_CompoundStmt) {
		patcher_replace(&rewriter->patcher, branch->begin, body->begin + 1,
				"{\n    const bool is_active = %s;", condition);
		rewrite(rewriter, body, true);
		return;
	}
	patcher_replace(&rewriter->patcher, branch->begin, body->begin,
			"{ const bool is_active = %s; ", condition);
	rewrite(rewriter, body, true);
	close_block_after(rewriter, body);
}

static bool is_early_return(const struct rewriter *rewriter, const struct syntax_node *node)
{
	if (!is_liftable(rewriter, node))
		return false;

	const struct syntax_node *body = node->children[1];
	if (body->kind == CXCursor_CompoundStmt && body->child_count == 1)
		body = body->children[0];
	return body->kind == CXCursor_ReturnStmt && !body->child_count;
}

/* A return before a barrier is put off until after the function's last barrier. */
static void rewrite_function(struct rewriter *rewriter, const struct syntax_node *body)
{
	size_t count = body->child_count;
	bool is_guarded = false;

	while (count && !rewriter->holds_barrier[body->children[count - 1]->number])
		count--;
	for (size_t i = 0; i < count; i++) {
		const struct syntax_node *statement = body->children[i];

		if (!is_early_return(rewriter, statement)) {
			rewrite(rewriter, statement, is_guarded);
			continue;
		}
		patcher_replace(&rewriter->patcher, statement->begin,
				statement_end(rewriter->syntax, statement), "%s!(%s);",
				is_guarded ? "is_active = is_active && " : "bool is_active = ",
				patcher_quote(&rewriter->patcher, statement->children[0]));
		is_guarded = true;
	}
	if (is_guarded && count < body->child_count)
		patcher_insert_statement(&rewriter->patcher, body->children[count],
					 "if (!is_active) return;");
}

/* Whether the statement that the node becomes must be put into braces, to stay one statement. */
static bool needs_braces(const struct rewriter *rewriter, const struct syntax_node *statement)
{
	return rewriter->gets_barrier[statement->number] &&
	       statement->parent->kind != CXCursor_CompoundStmt;
}

static void rewrite(struct rewriter *rewriter, const struct syntax_node *statement, bool is_guarded)
{
	bool has_inner_barrier = false;

	for (size_t i = 0; i < statement->child_count; i++)
		has_inner_barrier |= rewriter->holds_barrier[statement->children[i]->number];
	if (needs_braces(rewriter, statement))
		insert(rewriter, statement->begin, "{ ");
	if (rewriter->gets_barrier[statement->number])
		patcher_insert_statement(&rewriter->patcher, statement, rewriter->barrier);

	if (rewriter->is_split[statement->number]) {
		split(rewriter, statement, is_guarded);
	} else if (has_inner_barrier && !is_guarded && is_liftable(rewriter, statement)) {
		lift(rewriter, statement);
	} else if (has_inner_barrier) {
		for (size_t i = 0; i < statement->child_count; i++)
			if (node_is_statement(statement->children[i]))
				rewrite(rewriter, statement->children[i], is_guarded);
	} else if (is_guarded) {
		guard(rewriter, statement);
	}
	if (needs_braces(rewriter, statement))
		close_block_after(rewriter, statement);
}

static struct rewriter rewriter_of(const struct code *code, const bool *varying,
				   struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	struct rewriter rewriter = {
		{code, .arena = arena},
		syntax,
		varying,
		must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		must(arena_alloc(arena, syntax->node_count, sizeof(bool))),
		.lifts = true,
	};

	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		/* Marking the function's name tells a call of barrier() from what gets one. */
		if (node_is_barrier(syntax, node))
			mark_holders(&rewriter, node->children[0]);
	}
	return rewriter;
}

static struct program_texts rewrite_all(struct rewriter *rewriter)
{
	for (size_t i = 0; i < rewriter->syntax->function_count; i++)
		if (rewriter->syntax->functions[i].body)
			rewrite_function(rewriter, rewriter->syntax->functions[i].body);
	return patcher_apply(&rewriter->patcher);
}

struct program_texts add_barriers(const struct barrier_plan *plan, const bool *chosen,
				  const char *fence, struct arena *arena)
{
	struct rewriter rewriter = rewriter_of(plan->code, plan->varying, arena);

	rewriter.lifts = plan->placement == PLACE_BY_LIFTING;
	rewriter.barrier = must(arena_printf(arena, "barrier(%s);", fence));
	for (size_t i = 0; i < plan->count; i++) {
		const struct syntax_node *statement = plan->steps[i].statement;

		if (!chosen[i])
			continue;
		if (plan->steps[i].splits)
			rewriter.is_split[statement->number] = true;
		else
			rewriter.gets_barrier[statement->number] = true;
		mark_holders(&rewriter, statement);
	}
	return rewrite_all(&rewriter);
}

struct program_texts lift_barriers(const struct code *code, struct arena *arena)
{
	struct rewriter rewriter =
		rewriter_of(code, find_varying_nodes(&code->syntax, arena), arena);

	return rewrite_all(&rewriter);
}
