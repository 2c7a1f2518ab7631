/* Finds the constants that may stand for the size of a work-group. */
#include "analysis/instrument/code_private.h"
#include "analysis/instrument/sizes/loops.h"
#include "analysis/instrument/sizes/sizes.h"
#include "lib/util/util.h"

struct hint_reader {
	const struct code *code;
	const struct syntax *syntax;
	struct group_hints hints;
	struct arena *arena;
};

static void add_hint(struct hint_reader *reader, const struct syntax_node *node, uint64_t size,
		     int dimension)
{
	struct group_hints *hints = &reader->hints;

	if (size < 2 || size > reader->code->setup->target->device.max_work_group)
		return;
	for (size_t i = 0; i < hints->count; i++)
		if (hints->items[i].size == size && hints->items[i].dimension == dimension)
			return;
	*APPEND(reader->arena, hints->items, hints->count) = (struct size_hint){
		size, dimension, code_node_location(reader->code, node, reader->arena)};
}

/* get_group_id(0) * 64, or a work-item that steps by 64 from its local id. */
static void read_stride(struct hint_reader *reader, const struct syntax_node *node)
{
	const struct syntax *syntax = reader->syntax;
	struct counting_loop loop = counting_loop_of(syntax, node);
	int dimension = loop.increment ? node_dimension(syntax, loop.start, "get_local_id") : -1;

	if (dimension >= 0)
		add_hint(reader, node, loop.increment, dimension);
	for (size_t i = 0; i < 2 && node_has_operator(syntax, node, "*"); i++) {
		/* Resolving is slow, and most products have no constant. */
		if (!node->children[1 - i]->is_constant)
			continue;
		dimension = node_dimension(syntax, node->children[i], "get_group_id");
		if (dimension >= 0)
			add_hint(reader, node, node_constant(syntax, node->children[1 - i]),
				 dimension);
	}
}

static void read_first_half(struct hint_reader *reader, const struct syntax_node *node)
{
	struct counting_loop loop = counting_loop_of(reader->syntax, node);

	if (loop.halves)
		add_hint(reader, node, 2 * node_constant(reader->syntax, loop.start),
			 ANY_DIMENSION);
}

static void read_local_array(struct hint_reader *reader, const struct syntax_node *node)
{
	if (node->kind != CXCursor_VarDecl || !(node->type_flags & TYPE_FLAG_LOCAL) ||
	    node_initialiser(node))
		return;
	for (size_t i = 0; i < node->child_count; i++)
		add_hint(reader, node->children[i],
			 node_constant(reader->syntax, node->children[i]), ANY_DIMENSION);
}

static void read_query(struct hint_reader *reader, const struct syntax_node *node)
{
	if (node->kind == CXCursor_CallExpr &&
	    token_is_among(node_token(reader->syntax, node),
			   "get_local_size get_enqueued_local_size get_num_groups"))
		reader->hints.asks_size = true;
}

struct group_hints code_group_hints(const struct code *code, struct arena *arena)
{
	static void (*const passes[])(struct hint_reader *, const struct syntax_node *) = {
		read_stride, read_first_half, read_local_array, read_query};
	struct hint_reader reader = {code, &code->syntax, .arena = arena};

	for (size_t pass = 0; pass < COUNT_OF(passes); pass++)
		for (size_t i = 0; i < code->syntax.node_count; i++)
			passes[pass](&reader, code->syntax.nodes[i]);
	return reader.hints;
}
