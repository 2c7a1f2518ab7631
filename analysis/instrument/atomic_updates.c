/* Rewrites `x += v`, `x++` and `x = max(x, v)` in shared memory with atomic functions. */
#include "analysis/instrument/barriers_private.h"

static const struct {
	const char *words, *function;
	bool fits_float;
} operations[] = {
	{"+ += ++", "add", true}, {"- -= --", "sub", true}, {"| |=", "or", false},
	{"& &=", "and", false},	  {"^ ^=", "xor", false},   {"min", "min", false},
	{"max", "max", false},
};

struct update {
	/* `operand` is NULL for ++ and --. */
	const struct syntax_node *target, *operand;
	struct token operation;
};

/* `target` is NULL if the statement is no update. */
static struct update update_of(const struct syntax *syntax, const struct syntax_node *statement,
			       struct arena *arena)
{
	struct token sign = node_token(syntax, statement);

	if (statement->kind == CXCursor_UnaryOperator && token_is_among(sign, "++ --"))
		return (struct update){statement->children[0], NULL, sign};
	if (!node_is_assignment(syntax, statement))
		return (struct update){0};

	const struct syntax_node *target = statement->children[0], *value = statement->children[1];
	if (statement->kind == CXCursor_CompoundAssignOperator)
		return (struct update){target, value, sign};

	/* The last two children of a binary operator or a call are its operands. */
	value = node_unwrapped(value);
	if (value->child_count < 2 ||
	    strcmp(node_text(syntax, value->children[value->child_count - 2], arena),
		   node_text(syntax, target, arena)) != 0)
		return (struct update){0};
	return (struct update){target, value->children[value->child_count - 1],
			       node_token(syntax, value)};
}

/* OpenCL 1.2 has no atomic arithmetic on floats, so that takes a loop. */
static void update_float(struct patcher *patcher, const struct syntax_node *statement,
			 struct update update, const char *operand)
{
	const char *space = update.target->type_flags & TYPE_FLAG_LOCAL ? "local" : "global";

	patcher_replace(patcher, statement->begin, statement_end(&patcher->code->syntax, statement),
			"{\n"
			"    volatile %s uint *bits = (volatile %s uint *)&%s;\n"
			"    const float operand = %s;\n"
			"    uint seen_bits;\n"
			"    do\n"
			"        seen_bits = *bits;\n"
			"    while (atomic_cmpxchg(bits, seen_bits, as_uint(as_float(seen_bits) %c "
			"operand)) != seen_bits);\n"
			"}",
			space, space, patcher_quote(patcher, update.target), operand,
			update.operation.text[0]);
}

static void make_atomic(struct patcher *patcher, const struct syntax_node *statement,
			struct update update)
{
	const struct syntax_node *target = update.target;
	size_t i = 0;

	while (i < COUNT_OF(operations) && !token_is_among(update.operation, operations[i].words))
		i++;
	if (i == COUNT_OF(operations) || !target->leaf || target->lanes != 1 ||
	    target->leaf->size != sizeof(uint32_t))
		return;

	const char *operand = update.operand ? patcher_quote(patcher, update.operand) : "1";
	if (!node_is_real(target))
		patcher_replace(patcher, statement->begin, statement->end, "atomic_%s(&%s, %s)",
				operations[i].function, patcher_quote(patcher, target), operand);
	else if (operations[i].fits_float)
		update_float(patcher, statement, update, operand);
}

struct program_texts make_updates_atomic(const struct code *code, const struct racing_line *lines,
					 size_t count, struct arena *arena)
{
	struct patcher patcher = {code, .arena = arena};

	for (size_t i = 0; i < code->syntax.node_count; i++) {
		const struct syntax_node *node = code->syntax.nodes[i];

		if (!node_is_statement(node))
			continue;

		struct update update = update_of(&code->syntax, node, arena);
		for (size_t j = 0;
		     update.target && node_is_shared_lvalue(update.target) && j < count; j++)
			if (node_is_on_line(code, node, &lines[j].location)) {
				make_atomic(&patcher, node, update);
				break;
			}
	}
	return patcher_apply(&patcher);
}
