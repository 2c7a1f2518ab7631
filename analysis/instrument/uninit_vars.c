/* Finds declarations without an initialiser, and where in the source one could be inserted. */
#include "analysis/instrument/uninit_vars.h"

#include "analysis/instrument/code_private.h"
#include "lib/util/util.h"

static bool lacks_initialiser(const struct syntax_node *node)
{
	return node->kind == CXCursor_VarDecl &&
	       !(node->child_count && node->children[node->child_count - 1]->end == node->end);
}

static struct uninit_var describe_variable(const struct code *code, const struct syntax_node *node,
					   struct arena *arena)
{
	struct token name = declared_name(&code->syntax, node->begin, node->end);
	const struct piece *piece = preprocessed_piece_at(&code->preprocessed, node->end - 1);
	struct uninit_var variable = {
		must(arena_copy(arena, name.text, name.length)),
		code_location(code, node->end - 1, arena),
		.initialiser = node->leaf ? " = 0" : " = {0}",
	};

	if (!piece->is_expanded && !(node->type_flags & TYPE_FLAG_LOCAL)) {
		variable.text = piece->source.text;
		variable.offset = piece->source.begin + node->end - piece->begin;
	}
	return variable;
}

const struct uninit_var *code_uninit_vars(const struct code *code, size_t *count,
					  struct arena *arena)
{
	struct uninit_var *variables = NULL;

	*count = 0;
	for (size_t i = 0; i < code->syntax.node_count; i++)
		if (lacks_initialiser(code->syntax.nodes[i]))
			*APPEND(arena, variables, *count) =
				describe_variable(code, code->syntax.nodes[i], arena);
	return variables;
}
