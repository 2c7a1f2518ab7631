#include "analysis/instrument/blanks.h"

#include "analysis/instrument/code_private.h"
#include "lib/base/must.h"

static bool is_blank(const struct node *node)
{
	return node->kind == CXCursor_VarDecl &&
	       !(node->child_count && node->children[node->child_count - 1]->end == node->end);
}

/* The last name outside brackets, since a declaration may begin with its neighbours'. */
static struct token declared_name(const struct syntax *syntax, const struct node *node)
{
	struct scanner scanner = syntax_scan(syntax, node->begin, node->end);
	struct token name = token_of("");
	int depth = 0;

	for (struct token token; (token = scan_word(&scanner)).kind;) {
		depth += token_is_among(token, "[ (") - token_is_among(token, "] )");
		if (!depth && token.kind == TOKEN_NAME)
			name = token;
	}
	return name;
}

static struct blank describe(const struct code *code, const struct node *node, struct arena *arena)
{
	struct token name = declared_name(&code->syntax, node);
	const struct piece *piece = flat_piece_at(&code->flat, node->end - 1);
	struct blank blank = {
		must(arena_copy(arena, name.text, name.length)),
		code_place(code, node->end - 1, arena),
		.initialiser = node->leaf ? " = 0" : " = {0}",
	};

	if (!piece->is_expanded && !(node->nature & NATURE_LOCAL)) {
		blank.text = piece->source.text;
		blank.offset = piece->source.begin + node->end - piece->begin;
	}
	return blank;
}

const struct blank *code_blanks(const struct code *code, size_t *count, struct arena *arena)
{
	struct blank *blanks = NULL;

	*count = 0;
	for (size_t i = 0; i < code->syntax.node_count; i++)
		if (is_blank(code->syntax.nodes[i]))
			*APPEND(arena, blanks, *count) =
				describe(code, code->syntax.nodes[i], arena);
	return blanks;
}
