/* Finds a kernel's calls about sub-groups, and the constants that may stand for their width. */
#include <inttypes.h>

#include "analysis/instrument/code_private.h"
#include "analysis/instrument/sizes/loops.h"
#include "analysis/instrument/sizes/sizes.h"
#include "lib/clc/source/splice.h"

#define ATTRIBUTE "intel_reqd_sub_group_size"
#define POSITIONS \
	"get_local_id get_global_id get_local_linear_id get_global_linear_id get_local_size " \
	"get_global_size"
/* How many variables a value is followed through. */
#define MAX_VARIABLE_HOPS 3

static bool is_about_sub_groups(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token name = node_token(syntax, node);

	return node->kind == CXCursor_CallExpr && token_contains(name, "sub_group") &&
	       !syntax_function_named(syntax, name);
}

static bool shares_values(const struct syntax *syntax, const struct syntax_node *node)
{
	struct token name = node_token(syntax, node);

	return is_about_sub_groups(syntax, node) && !token_begins_with(name, "get_") &&
	       !token_contains(name, "barrier");
}

static bool contains_sharing(const struct syntax *syntax, const struct syntax_node *node)
{
	for (size_t i = 0; i < node->child_count; i++)
		if (contains_sharing(syntax, node->children[i]))
			return true;
	return shares_values(syntax, node);
}

static bool is_call_of(const struct syntax *syntax, const struct syntax_node *node,
		       const char *functions)
{
	return node_dimension(syntax, node, functions) >= 0;
}

static bool selects_store(const struct syntax *syntax, const struct syntax_node *node,
			  unsigned hops);

static bool variable_selects_store(const struct syntax *syntax, const struct syntax_node *variable,
				   unsigned hops)
{
	if (!variable->declaration || hops == MAX_VARIABLE_HOPS)
		return false;
	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *use = syntax->nodes[i];

		if (use->kind == CXCursor_DeclRefExpr &&
		    use->declaration == variable->declaration &&
		    selects_store(syntax, use, hops + 1))
			return true;
	}
	return false;
}

/* Whether the node's value goes into the address of a store or of an atomic operation. */
static bool selects_store(const struct syntax *syntax, const struct syntax_node *node,
			  unsigned hops)
{
	for (const struct syntax_node *at = node; at->parent; at = at->parent) {
		const struct syntax_node *parent = at->parent;

		if (parent->kind == CXCursor_VarDecl)
			return variable_selects_store(syntax, parent, hops);
		if (parent->kind == CXCursor_CallExpr && at->is_pointer &&
		    token_begins_with(node_token(syntax, parent), "atom"))
			return true;
		if (parent->kind != CXCursor_CompoundAssignOperator &&
		    !node_has_operator(syntax, parent, "="))
			continue;
		if (at == parent->children[0])
			return at != node;
		return variable_selects_store(syntax, parent->children[0], hops);
	}
	return false;
}

/* id % 32, id >> 5, get_sub_group_id() * 32, and the like. */
static uint64_t width_in_operation(const struct syntax *syntax, const struct syntax_node *node)
{
	const struct syntax_node *left = node->children[0], *right = node->children[1];
	uint64_t constant = node_constant(syntax, right);

	if (node_has_operator(syntax, node, "*") && is_call_of(syntax, right, "get_sub_group_id"))
		return node_constant(syntax, left);
	if (node_has_operator(syntax, node, "*"))
		return is_call_of(syntax, left, "get_sub_group_id") ? constant : 0;
	if (node_has_operator(syntax, node, "=="))
		return is_call_of(syntax, left, "get_sub_group_local_id") ? constant + 1 : 0;
	if (!is_call_of(syntax, left, POSITIONS))
		return 0;
	/* id / 32 is taken for a sub-group's number only if it says where a result goes. */
	if (node_has_operator(syntax, node, "/ >>") && !selects_store(syntax, node, 0))
		return 0;
	if (node_has_operator(syntax, node, ">>"))
		return constant < 32 ? UINT64_C(1) << constant : 0;
	return node_has_operator(syntax, node, "&") ? constant + 1 : constant;
}

static uint64_t width_in_loop(const struct syntax *syntax, const struct counting_loop *loop)
{
	if (loop->increment && is_call_of(syntax, loop->start, "get_sub_group_local_id"))
		return loop->increment;
	if (loop->halves && contains_sharing(syntax, loop->body))
		return 2 * node_constant(syntax, loop->start);
	if (loop->doubles && contains_sharing(syntax, loop->body) &&
	    node_has_operator(syntax, loop->condition, "<"))
		return node_constant(syntax, loop->condition->children[1]);
	return 0;
}

/* The width that a node suggests, or 0. */
static uint64_t width_in(const struct syntax *syntax, const struct syntax_node *node,
			 uint64_t group_items)
{
	struct counting_loop loop = counting_loop_of(syntax, node);

	if (loop.counter)
		return width_in_loop(syntax, &loop);
	if (node_has_operator(syntax, node, "* == % / & >>"))
		return width_in_operation(syntax, node);
	/* A value from the last lane. */
	if (shares_values(syntax, node) && node->child_count == 3 &&
	    token_is(node_token(syntax, node), "sub_group_broadcast"))
		return node_constant(syntax, node->children[2]) + 1;
	/* An array with an element for each sub-group. */
	if (node->kind == CXCursor_VarDecl && node->type_flags & TYPE_FLAG_LOCAL &&
	    node->child_count && !node_initialiser(node)) {
		uint64_t length = node_constant(syntax, node->children[node->child_count - 1]);

		return length ? group_items / length : 0;
	}
	return 0;
}

/* Finds what stands between the parentheses of the kernel's attribute, if it has that. */
static bool find_attribute(const struct syntax *syntax, size_t *begin, size_t *end)
{
	struct scanner scanner =
		syntax_scan(syntax, syntax->kernel->begin, syntax->kernel->body_begin);
	struct token token;
	long depth = 1;

	do
		token = scan_nonblank(&scanner);
	while (token.kind && !token_is(token, ATTRIBUTE));
	if (!token_is(scan_nonblank(&scanner), "("))
		return false;
	*begin = *end = syntax_offset(syntax, scanner.at);
	while (depth && (token = scan_nonblank(&scanner)).kind) {
		depth += nesting_change(token, "(", ")");
		*end = syntax_offset(syntax, token.text);
	}
	return true;
}

static void locate_calls(const struct code *code, struct sub_group_use *use,
			 bool (*counts)(const struct syntax *, const struct syntax_node *),
			 struct arena *arena)
{
	for (size_t i = 0; i < code->syntax.node_count && !use->has_other_lines; i++) {
		if (!counts(&code->syntax, code->syntax.nodes[i]))
			continue;

		struct source_location location =
			code_node_location(code, code->syntax.nodes[i], arena);
		if (!use->call.line)
			use->call = location;
		use->has_other_lines = location.line != use->call.line;
	}
}

struct sub_group_use code_sub_group_use(const struct code *code, uint64_t group_items,
					struct arena *arena)
{
	const struct syntax *syntax = &code->syntax;
	size_t begin, end;
	struct sub_group_use use = {.requires_width = find_attribute(syntax, &begin, &end)};
	bool asks_lane = false;

	for (size_t i = 0; i < syntax->node_count; i++)
		asks_lane |=
			is_about_sub_groups(syntax, syntax->nodes[i]) &&
			token_is(node_token(syntax, syntax->nodes[i]), "get_sub_group_local_id");
	locate_calls(code, &use, shares_values, arena);
	if (!use.call.line)
		locate_calls(code, &use, is_about_sub_groups, arena);
	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		/* In a kernel that asks for its lane, id % 32 is something else, such as a column.
		 */
		if (asks_lane && node_has_operator(syntax, node, "% &"))
			continue;

		uint64_t width = width_in(syntax, node, group_items);
		if (__builtin_popcountll(width) == 1)
			use.assumed_widths |= width;
		if (is_about_sub_groups(syntax, node) &&
		    token_is_among(node_token(syntax, node),
				   "get_sub_group_size get_max_sub_group_size get_num_sub_groups "
				   "get_enqueued_num_sub_groups"))
			use.asks_width = true;
	}
	return use;
}

struct program_texts code_require_width(const struct code *code, uint64_t width,
					struct arena *arena)
{
	struct splices splices = {.arena = arena};
	size_t begin, end;

	if (find_attribute(&code->syntax, &begin, &end))
		splice_replace(&splices, begin, end, must(arena_printf(arena, "%" PRIu64, width)));
	else
		splice_insert(
			&splices, code->syntax.kernel->begin,
			must(arena_printf(arena, "__attribute__((" ATTRIBUTE "(%" PRIu64 "))) ",
					  width)));
	return code_apply_splices(code, &splices, arena);
}
