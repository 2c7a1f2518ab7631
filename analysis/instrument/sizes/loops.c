#include "analysis/instrument/sizes/loops.h"

static bool scales_by_two(const struct syntax *syntax, const struct syntax_node *node,
			  const char *operators, const char *shifts)
{
	if (node_has_operator(syntax, node, operators))
		return node_constant(syntax, node->children[1]) == 2;
	return node_has_operator(syntax, node, shifts) &&
	       node_constant(syntax, node->children[1]) == 1;
}

const struct syntax_node *halved_operand(const struct syntax *syntax,
					 const struct syntax_node *node)
{
	return scales_by_two(syntax, node, "/ /=", ">> >>=") ? node->children[0] : NULL;
}

static const struct syntax_node *start_of(const struct syntax *syntax,
					  const struct syntax_node *opening)
{
	if (opening->kind == CXCursor_DeclStmt && opening->child_count == 1)
		return node_initialiser(opening->children[0]);
	return node_has_operator(syntax, opening, "=") ? opening->children[1] : NULL;
}

struct counting_loop counting_loop_of(const struct syntax *syntax, const struct syntax_node *node)
{
	struct counting_loop loop = {0};

	if (node->kind != CXCursor_ForStmt || node->child_count != 4)
		return loop;

	const struct syntax_node *step = node_uncast(node->children[2]);
	loop.start = start_of(syntax, node->children[0]);
	if (!loop.start || !node_has_operator(syntax, step, "= += *= /= <<= >>="))
		return loop;
	loop.counter = step->children[0];
	loop.condition = node_uncast(node->children[1]);
	loop.body = node->children[3];
	if (node_has_operator(syntax, step, "="))
		step = node_uncast(step->children[1]);
	if (step->child_count != 2 || !nodes_are_alike(syntax, step->children[0], loop.counter))
		return (struct counting_loop){0};
	loop.halves = halved_operand(syntax, step);
	loop.doubles = scales_by_two(syntax, step, "* *=", "<< <<=");
	if (node_has_operator(syntax, step, "+ +="))
		loop.increment = node_constant(syntax, step->children[1]);
	return loop;
}
