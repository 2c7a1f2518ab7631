/*
 * Finds what becomes of each integer. An overflow looks the same in a hash and in a sum of money,
 * but the code around it does not: a hash's bits are xored, rotated or masked, and it is multiplied
 * by large odd constants or fed back into its own product. A quantity is compared, widened or used
 * as an index.
 */
#include "analysis/instrument/checked/flow.h"

#define BIT_OPERATIONS "^ | & ~ ^= |= &= rotate bitselect popcount mul_hi upsample"
#define ARITHMETIC \
	"+ - * / % << >> += -= *= /= %= <<= >>= ++ -- min max clamp abs select mul24 mad24"

/* Constants that scale a quantity are small, round, or next to a power of two. */
static bool is_scrambling_factor(const struct syntax_node *node)
{
	node = node_bare(node);
	if (!node->has_integer)
		return false;

	uint64_t value = (uint64_t)node->integer;
	return value > UINT16_MAX && value % 2 && value & (value + 1);
}

static bool is_scrambling(const struct flow *flow, const struct syntax_node *node)
{
	return node->child_count == 2 && flow_is(flow, node, "* *=") &&
	       (is_scrambling_factor(node->children[0]) || is_scrambling_factor(node->children[1]));
}

static enum value_use uses_of_conversion(const struct flow *flow, const struct syntax_node *node,
					 const struct syntax_node *conversion)
{
	if (!node->leaf || !conversion->leaf)
		return flow_uses(flow, conversion);
	if (node_is_real(conversion))
		return USE_WIDENED;
	if (conversion->leaf->size == 8 && node->leaf->size < 8)
		return USE_WIDENED | flow_uses(flow, conversion);
	if (conversion->leaf->size < node->leaf->size && !node_is_implicit(conversion) &&
	    node->leaf->size < 8)
		return USE_BITS;
	return flow_uses(flow, conversion);
}

static enum value_use uses_through_parent(const struct flow *flow, const struct syntax_node *node)
{
	const struct syntax_node *parent = node->parent;
	struct token builtin = flow_builtin(flow, parent);
	bool is_first = node == parent->children[0];

	if (parent->kind >= CXCursor_FirstStmt || parent->kind == CXCursor_VarDecl)
		return 0;
	if (parent->kind == CXCursor_CStyleCastExpr || node_is_implicit(parent) ||
	    token_begins_with(builtin, "convert_"))
		return uses_of_conversion(flow, node, parent);
	if (parent->kind == CXCursor_ConditionalOperator && is_first)
		return 0;
	if (node->leaf && ((parent->kind == CXCursor_ArraySubscriptExpr && !is_first) ||
			   (parent->is_pointer && flow_is(flow, parent, "+ - += -=")) ||
			   token_begins_with(builtin, "vload")))
		return USE_INDEX;
	if (flow_is_unary(flow, parent, "* &") || !node_token(flow->syntax, parent).length)
		return flow_uses(flow, parent);
	if (flow_is(flow, parent, BIT_OPERATIONS) || token_begins_with(builtin, "as_") ||
	    is_scrambling(flow, parent))
		return USE_BITS;
	if (flow_is(flow, parent, ">> >>="))
		return USE_SHIFTED_DOWN | flow_uses(flow, parent);
	if (flow_is(flow, parent, ARITHMETIC) || (flow_is(flow, parent, "= ,") && !is_first))
		return flow_uses(flow, parent);
	return 0;
}

enum value_use flow_uses(const struct flow *flow, const struct syntax_node *node)
{
	const struct flow_variable *destination = flow->destinations[node->number];
	enum value_use uses = uses_through_parent(flow, node);

	if (node->kind == CXCursor_CompoundAssignOperator || flow_is_unary(flow, node, "++ --"))
		destination = flow_holder(flow, node);
	return destination ? uses | destination->uses : uses;
}

bool flow_is_mixed(const struct flow *flow, const struct syntax_node *node)
{
	const struct flow_variable *variable = flow_variable(flow, node);

	if (variable)
		return variable->is_mixed;
	if (flow_is(flow, node, "^ ^= rotate") || is_scrambling(flow, node))
		return true;
	/* How an element was chosen says nothing of its value. */
	if (node->kind == CXCursor_ArraySubscriptExpr && node->child_count)
		return flow_is_mixed(flow, node->children[0]);
	for (size_t i = 0; i < node->child_count; i++)
		if (flow_is_mixed(flow, node->children[i]))
			return true;
	return false;
}

bool flow_is_unpacked(const struct flow *flow, const struct syntax_node *node)
{
	const struct flow_variable *holder = flow_holder(flow, node);

	return flow_is(flow, node_bare(node), BIT_OPERATIONS " << >>") ||
	       (holder && holder->uses & (USE_BITS | USE_SHIFTED_DOWN));
}

/* Whether the expression multiplies the variable or shifts it up, as `h * 31 + c` does. */
static bool scales(const struct flow *flow, const struct syntax_node *node,
		   const struct flow_variable *variable)
{
	node = node_bare(node);
	if (node->child_count != 2 || !flow_is(flow, node, "+ - * % <<"))
		return false;
	for (size_t i = 0; i < 2; i++)
		if (scales(flow, node->children[i], variable) ||
		    (flow_is(flow, node, "* <<") &&
		     flow_holder(flow, node->children[i]) == variable))
			return true;
	return false;
}

static bool add_uses(struct flow_variable *variable, enum value_use uses)
{
	bool has_grown = uses & ~variable->uses;

	variable->uses |= uses;
	return has_grown;
}

/* Returns whether anything new was learned. */
static bool learn_from(struct flow *flow, const struct syntax_node *node)
{
	struct flow_variable *destination = flow->destinations[node->number];
	struct flow_variable *variable = flow_variable(flow, node);
	bool has_grown = false;

	if (variable && node->kind != CXCursor_VarDecl)
		has_grown |= add_uses(variable, flow_uses(flow, node));
	if (!destination)
		return has_grown;
	/* What a function stores through a pointer, its caller uses. */
	if (node->is_pointer && flow_holder(flow, node))
		has_grown |= add_uses(destination, flow_holder(flow, node)->uses);
	if (scales(flow, node, destination) || flow_is(flow, node->parent, "*="))
		has_grown |= add_uses(destination, USE_BITS);
	if (!destination->is_mixed &&
	    (flow_is_mixed(flow, node) || flow_is(flow, node->parent, "^="))) {
		destination->is_mixed = true;
		has_grown = true;
	}
	return has_grown;
}

void flow_find_uses(struct flow *flow)
{
	for (bool has_grown = true; has_grown;) {
		has_grown = false;
		/* Uses travel backwards through the text, so this order needs the fewest rounds. */
		for (size_t i = flow->syntax->node_count; i-- > 0;)
			has_grown |= learn_from(flow, flow->syntax->nodes[i]);
	}
}
