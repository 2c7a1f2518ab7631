/*
 * Chooses the conversions, operators and calls that need a check, and turns them into calls of
 * operations.h. Those that cannot fail, going by their operands' types and constants, are left
 * alone. So is unsigned arithmetic that only feeds a hash, which keeps such kernels quick.
 */
#include "analysis/instrument/checked/operations.h"

/* Ids and sizes of work-items are taken to have no more bits than this. */
#define ID_BITS 28

static unsigned type_magnitude(const struct type *type)
{
	return type->kind == TYPE_SIGNED ? type->bits - 1 : type->bits;
}

static unsigned magnitude(const struct flow *flow, const struct syntax_node *node);

/* An upper bound for the bits of an operator's exact result, the sign aside. */
static unsigned result_magnitude(const struct flow *flow, const char *name,
				 const struct syntax_node *left, const struct syntax_node *right)
{
	unsigned a = magnitude(flow, left), b = magnitude(flow, right);
	const struct syntax_node *count = node_bare(right);
	bool is_counted = count->has_integer && (uint64_t)count->integer < 64;

	if (strcmp(name, "<<") == 0)
		return is_counted ? a + (unsigned)count->integer : 64;
	if (strcmp(name, ">>") == 0)
		return is_counted ? a - MIN(a, (unsigned)count->integer) : a;
	switch (*name) {
	case '+':
	case '-':
		return MAX(a, b) + 1;
	case '*':
		return a + b;
	case '/':
		return a;
	case '%':
	case '&':
		return MIN(a, b);
	default:
		return MAX(a, b);
	}
}

/* The operator of a binary expression or an update, without the update's '='. */
static const char *operator_of(const struct flow *flow, const struct syntax_node *node)
{
	struct token word = node_token(flow->syntax, node);

	return must(
		arena_copy(flow->arena, word.text,
			   node->kind == CXCursor_BinaryOperator ? word.length : word.length - 1));
}

static unsigned magnitude(const struct flow *flow, const struct syntax_node *node)
{
	if (!node->leaf || node_is_real(node))
		return 64;

	unsigned bits = type_magnitude(node->leaf);
	if (node->has_integer) {
		uint64_t value =
			node->integer < 0 ? ~(uint64_t)node->integer : (uint64_t)node->integer;

		return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
	}
	if (node->is_bool || flow_is(flow, node, "< <= > >= == != && || !"))
		return 1;
	if (token_begins_with(flow_builtin(flow, node), "get_"))
		return MIN(bits, ID_BITS);
	if (node->child_count == 1 && (node->kind == CXCursor_ParenExpr || node_is_implicit(node) ||
				       node->kind == CXCursor_CStyleCastExpr)) {
		unsigned inner = magnitude(flow, node->children[0]);

		return MIN(bits, inner);
	}
	if (node->kind != CXCursor_BinaryOperator || !flow_is(flow, node, "+ - * / % & | ^ << >>"))
		return bits;

	unsigned exact = result_magnitude(flow, operator_of(flow, node), node->children[0],
					  node->children[1]);
	return MIN(bits, exact);
}

/* Operations on halves are not checked, since a device may be able only to store them. */
static bool is_checkable(const struct syntax_node *node)
{
	return node->leaf && !node->is_bool && !(node_is_real(node) && node->leaf->size < 4);
}

/* Returns the beginning of the call, or NULL if the conversion cannot fail. */
static const char *conversion_call(struct checker *checker, struct checked_operation *conversion,
				   unsigned operand_magnitude)
{
	struct check *check = &conversion->check;
	const struct type *from = check->operand_types[0], *to = check->result_type;

	if (to->kind == TYPE_FLOAT)
		return NULL;
	if (from->kind != TYPE_FLOAT && (from->size <= to->size || operand_magnitude <= to->bits))
		return NULL;
	check->kind = from->kind == TYPE_FLOAT ? CHECK_CONVERSION : CHECK_NARROWING;
	check->uses |= flow_uses(&checker->flow, check->node);
	return checked_operation_call(checker, conversion);
}

/* Whether the expression is `high * 256`, `256 * high` or `high << 8`. */
static bool is_high_byte(const struct flow *flow, const struct syntax_node *node)
{
	node = node_bare(node);
	if (node->kind != CXCursor_BinaryOperator)
		return false;

	int64_t left = node_bare(node->children[0])->integer;
	int64_t right = node_bare(node->children[1])->integer;
	if (flow_is(flow, node, "<<"))
		return right == 8;
	return flow_is(flow, node, "*") && (left == 256 || right == 256);
}

/* A sum such as `high * 256 + low` fills the sign bit on purpose, unless it makes an index. */
static bool joins_bytes(const struct flow *flow, const struct syntax_node *operand)
{
	const struct syntax_node *sum = node_bare(operand);

	return sum->kind == CXCursor_BinaryOperator && flow_is(flow, sum, "+") &&
	       (is_high_byte(flow, sum->children[0]) || is_high_byte(flow, sum->children[1])) &&
	       !(flow_uses(flow, operand) & USE_INDEX);
}

static void check_conversion(struct checker *checker, const struct syntax_node *node,
			     const char *rounding)
{
	const struct flow *flow = &checker->flow;
	const struct syntax_node *operand = node->children[node->child_count - 1];
	const struct syntax_node *parent = node->parent;

	if (!is_checkable(node) || !is_checkable(operand) || node->is_constant)
		return;

	struct checked_operation conversion = {
		{.node = node, .operand_types = {operand->leaf}, .result_type = node->leaf},
		rounding,
		operand->lanes,
		{operand->lanes}};
	bool is_in_vector = parent->lanes > 1 && (parent->kind == CXCursor_InitListExpr ||
						  parent->kind == CXCursor_CStyleCastExpr);
	conversion.check.is_explicit = !node_is_implicit(node) || is_in_vector;
	if (!node_is_real(operand)) {
		if (flow_is_mixed(flow, operand) || flow_is_unpacked(flow, operand) ||
		    joins_bytes(flow, operand))
			conversion.check.uses = USE_BITS;
		/* A cast of mixed bits is surely meant, and hashes have hundreds of them. */
		if (conversion.check.is_explicit && flow_is(flow, node_bare(operand), "^ | rotate"))
			return;
	}

	const char *call = conversion_call(checker, &conversion, magnitude(flow, operand));
	if (call)
		checker_wrap(checker, operand, checker_printf(checker, "%s(", call), "))");
}

/* Whether the node is converted to 64 bits before anything else is done with it. */
static bool is_widened_at_once(const struct syntax_node *node)
{
	const struct syntax_node *user = node_user(node);

	return (node_is_implicit(user) || user->kind == CXCursor_CStyleCastExpr) && user->leaf &&
	       user->leaf->size == 8 && node->leaf->size < 8;
}

/* A negative difference is put right by a later sum, as in a - b + n, or shifted for its sign. */
static bool needs_high_bits(const struct flow *flow, const struct syntax_node *node,
			    bool is_product)
{
	const struct syntax_node *user = node_user(node);

	if (user->kind != CXCursor_BinaryOperator)
		return is_widened_at_once(node) ||
		       (node_is_real(user) && user->kind != CXCursor_CallExpr);
	if (flow_is(flow, user, "+"))
		return is_product && user->leaf && needs_high_bits(flow, user, is_product);
	return flow_is(flow, user, is_product ? "/ % >>" : "/ %") &&
	       user->children[0]->end >= node->end;
}

/*
 * Rotations and bit sets count on the masking of a shift's count. Code that makes a mask of n bits,
 * or a 64-bit value, does not.
 */
static enum value_use uses_of_shift(const struct flow *flow, const struct syntax_node *node)
{
	const struct syntax_node *user = node_user(node);
	bool makes_mask = user->kind == CXCursor_BinaryOperator && flow_is(flow, user, "-") &&
			  node_bare(user->children[1])->integer == 1;

	if (makes_mask || is_widened_at_once(node) || node_bare(node->children[1])->has_integer)
		return USE_WIDENED;
	return USE_BITS;
}

/* Sets the kind and the uses. Returns false if the operation needs no check. */
static bool choose_check(const struct flow *flow, struct checked_operation *operation)
{
	struct check *check = &operation->check;
	const struct syntax_node *node = check->node, *right = node_bare(node->children[1]);
	const struct type *type = check->result_type;
	const char *name = operation->name;

	if (*name == '/' || *name == '%') {
		check->kind = CHECK_DIVISION;
		return !right->has_integer || !right->integer;
	}
	check->uses = flow_uses(flow, node) | (flow_is_mixed(flow, node) ? USE_BITS : 0);
	if (needs_high_bits(flow, node, *name == '*'))
		check->uses |= USE_HIGH_BITS;
	if (*name == '<' || *name == '>') {
		if (!right->has_integer || (uint64_t)right->integer >= type->bits) {
			check->kind = CHECK_SHIFT;
			check->uses = uses_of_shift(flow, node);
			return right->has_integer || !node->is_constant;
		}
		if (*name == '>' || !is_widened_at_once(node))
			return false;
		/* Bytes are often shifted into place and then widened. */
		check->uses |= USE_BITS;
	}
	check->kind = type->kind == TYPE_SIGNED ? CHECK_OVERFLOW : CHECK_WRAP;
	if (check->kind == CHECK_WRAP &&
	    (type->size == 8 || (check->uses & USE_BITS &&
				 !(check->uses & (USE_WIDENED | USE_INDEX | USE_HIGH_BITS)))))
		return false;
	/* The language may require a constant here, so only a product that surely overflows is
	 * taken. */
	if (node->is_constant)
		return *name == '*' && node->has_integer && check->kind == CHECK_OVERFLOW &&
		       result_magnitude(flow, name, node->children[0], right) > type->bits;
	return (check->kind == CHECK_WRAP && *name == '-') ||
	       result_magnitude(flow, name, node->children[0], node->children[1]) >
		       type_magnitude(type);
}

/* Returns the beginning of the call for an operator that computes in `type`, or NULL. */
static const char *operator_call(struct checker *checker, const struct syntax_node *node,
				 const struct type *type)
{
	const struct syntax_node *right = node->children[1];
	struct checked_operation operation = {
		{.node = node, .operand_types = {type, right->leaf}, .result_type = type},
		operator_of(&checker->flow, node),
		node->lanes,
		{node->lanes, right->lanes}};

	if (type->kind == TYPE_FLOAT || !node_is_integer(right) || strchr("&|^", *operation.name) ||
	    !choose_check(&checker->flow, &operation))
		return NULL;
	return checked_operation_call(checker, &operation);
}

static void check_operator(struct checker *checker, const struct syntax_node *node)
{
	if (!node_is_integer(node) || !node_is_integer(node->children[0]))
		return;

	const char *call = operator_call(checker, node, node->leaf);
	if (!call)
		return;
	checker_wrap(checker, node, checker_printf(checker, "%s(", call), "))");
	checker_replace_after(checker, node->children[0], "), (");
}

/* Whether an update can go through a pointer to its target. */
static bool is_addressable(struct flow *flow, const struct syntax_node *target)
{
	struct place place = flow_place(flow, target);

	return node_is_integer(target) && !node_picks_lanes(node_bare(target)) &&
	       !(place.pointer && flow_origin(flow, place.pointer).is_recast);
}

/* `value`, of type `type`, converted for the target of an update; NULL if that cannot fail. */
static const char *checked_store(struct checker *checker, const struct syntax_node *node,
				 const struct type *type, const char *value,
				 unsigned value_magnitude)
{
	struct checked_operation conversion = {
		{.node = node, .operand_types = {type}, .result_type = node->leaf},
		"",
		node->lanes,
		{node->lanes}};
	const char *call = conversion_call(checker, &conversion, value_magnitude);

	return call ? checker_printf(checker, "%s%s)", call, value) : NULL;
}

static const char *update_opening(struct checker *checker, const struct syntax_node *node)
{
	return checker_printf(checker, "({ __typeof__(&(%s)) cld_target%zu = &(",
			      checker_copy(checker, node->children[0]), node->number);
}

/* x += y becomes ({ T *target = &x; U operand = y; *target = narrow(add(*target, operand)); }). */
static void check_update(struct checker *checker, const struct syntax_node *node)
{
	struct flow *flow = &checker->flow;
	const struct syntax_node *target = node->children[0], *operand = node->children[1];
	const char *name = operator_of(flow, node);
	const struct type *type = operand->leaf;

	if (!is_addressable(flow, target) || !is_checkable(operand) || strchr("&|^", *name))
		return;
	if (*name == '<' || *name == '>')
		type = node->lanes == 1 && target->leaf->size < 4 ? type_scalar(TYPE_SIGNED, 4)
								  : target->leaf;

	const char *call = operator_call(checker, node, type);
	const char *value =
		call ? checker_printf(checker, "%s*cld_target%zu, cld_operand)", call, node->number)
		     : checker_printf(checker, "*cld_target%zu %s cld_operand", node->number, name);
	const char *stored = checked_store(checker, node, type, value,
					   result_magnitude(flow, name, target, operand));
	if (!call && !stored)
		return;
	checker_wrap(checker, node, update_opening(checker, node),
		     checker_printf(checker, "); *cld_target%zu = %s; })", node->number,
				    stored ? stored : value));
	checker_replace_after(checker, target,
			      checker_printf(checker, "); %s cld_operand = (",
					     node_type_name(operand, checker->arena)));
}

/* Only counters of 8 or 16 bits are checked, since wider ones take too long to overflow. */
static void check_increment(struct checker *checker, const struct syntax_node *node)
{
	const struct syntax_node *target = node->children[0];
	struct token word = node_token(checker->flow.syntax, node);

	if (!is_addressable(&checker->flow, target) || node->lanes > 1 || target->leaf->size >= 4)
		return;

	const char *stored = checked_store(checker, node, type_scalar(TYPE_SIGNED, 4),
					   checker_printf(checker, "cld_old %c 1", *word.text), 32);
	checker_wrap(checker, node, update_opening(checker, node),
		     checker_printf(checker,
				    "); %s cld_old = *cld_target%zu; *cld_target%zu = %s;%s })",
				    target->leaf->name, node->number, node->number, stored,
				    node->begin == target->begin ? " cld_old;" : ""));
	splice_token(checker->flow.syntax, &checker->instrumenter.splices, word, "");
}

static void check_call(struct checker *checker, const struct syntax_node *node,
		       enum check_kind kind)
{
	struct token name = flow_builtin(&checker->flow, node);
	struct checked_operation operation = {
		{kind, .node = node, .result_type = node->leaf},
		must(arena_copy(checker->arena, name.text, name.length)),
		.lanes = node->lanes};

	if (!is_checkable(node) || node->child_count > 4)
		return;
	for (size_t i = 1; i < node->child_count; i++) {
		operation.check.operand_types[i - 1] = node->children[i]->leaf;
		operation.operand_lanes[i - 1] = node->children[i]->lanes;
	}
	/* The call's own parenthesis gives way to the one that the new beginning has. */
	splice_token(checker->flow.syntax, &checker->instrumenter.splices, name,
		     checked_operation_call(checker, &operation));
	checker_replace_after(checker, node->children[0], "");
}

void check_arithmetic(struct checker *checker, const struct syntax_node *node)
{
	const struct flow *flow = &checker->flow;
	struct token builtin = flow_builtin(flow, node);

	if (!node->leaf || !node->child_count)
		return;
	if (node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node)) {
		check_conversion(checker, node, "");
	} else if (token_begins_with(builtin, "convert_") && !token_contains(builtin, "_sat")) {
		const char *suffix =
			memmem(builtin.text + strlen("convert"), builtin.length - strlen("convert"),
			       "_rt", strlen("_rt"));

		check_conversion(checker, node,
				 suffix ? checker_printf(checker, "%.4s", suffix) : "");
	} else if (node->kind == CXCursor_BinaryOperator &&
		   flow_is(flow, node, "+ - * / % << >>")) {
		check_operator(checker, node);
	} else if (node->kind == CXCursor_CompoundAssignOperator && node->child_count == 2) {
		check_update(checker, node);
	} else if (flow_is_unary(flow, node, "++ --")) {
		check_increment(checker, node);
	} else if (token_is(builtin, "mul24") || token_is(builtin, "mad24")) {
		check_call(checker, node, CHECK_MUL24);
	} else if (token_is(builtin, "clamp") || token_is(builtin, "smoothstep")) {
		check_call(checker, node, CHECK_LIMITS);
	}
}
