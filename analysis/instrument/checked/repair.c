/*
 * Each repair replaces tokens inside an operation, and may put text around one node. It keeps the
 * operands where they stand if it can, so that their macros stay unexpanded in the patch.
 */
#include "analysis/instrument/checked/repair.h"

#include "analysis/instrument/checked/repairer.h"

static bool is_primary(const struct syntax_node *node)
{
	enum CXCursorKind kind = node->kind;

	if (node_is_implicit(node))
		return is_primary(node->children[0]);
	return kind != CXCursor_BinaryOperator && kind != CXCursor_CompoundAssignOperator &&
	       kind != CXCursor_ConditionalOperator;
}

static const char *operand_text(const struct repairer *repairer, const struct syntax_node *node)
{
	return repair_printf(repairer, is_primary(node) ? "%s" : "(%s)",
			     repair_text(repairer, node));
}

static bool is_update(const struct repairer *repairer)
{
	return repairer->node->kind == CXCursor_CompoundAssignOperator ||
	       repairer->node->kind == CXCursor_UnaryOperator;
}

/* Replaces `x += y` or `x++` with `x = BEFORE x + y AFTER`. */
static bool spell_out_update(struct repairer *repairer, const char *before, const char *after)
{
	const struct syntax_node *node = repairer->node, *target = node->children[0];
	struct token word = node_token(repairer->syntax, node);
	const char *name = repair_text(repairer, target);

	if (!node_is_pure(repairer->syntax, target) ||
	    (node->child_count == 1 && node->parent->kind < CXCursor_FirstStmt))
		return false;
	splice_replace(repairer->splices, node->begin, node->end,
		       repair_printf(repairer, "%s = %s%s %.*s %s%s", name, before, name,
				     (int)word.length - 1, word.text,
				     node->child_count == 1
					     ? "1"
					     : operand_text(repairer, node->children[1]),
				     after));
	return true;
}

static bool saturate_conversion(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	const struct syntax_node *operand = node->children[node->child_count - 1];
	struct token name = flow_builtin(repairer->flow, node);
	const char *type = node_type_name(node, repairer->arena);
	const char *function = repair_printf(repairer, "convert_%s_sat", type);

	if (is_update(repairer))
		return spell_out_update(repairer, repair_printf(repairer, "%s(", function), ")");
	if (name.length) {
		size_t kept = MIN(strlen("convert_") + strlen(type), name.length);

		repair_replace(repairer, name,
			       repair_printf(repairer, "%s%.*s", function,
					     (int)(name.length - kept), name.text + kept));
		return true;
	}
	if (node->lanes != operand->lanes)
		function = repair_printf(repairer, "convert_%s_sat", node->leaf->name);
	else if (node->kind == CXCursor_CStyleCastExpr)
		splice_replace(repairer->splices, node->begin, operand->begin, "");
	if (operand->kind == CXCursor_ParenExpr)
		return repair_wrap(repairer, operand, function, "");
	return repair_wrap(repairer, operand, repair_printf(repairer, "%s(", function), ")");
}

static bool saturate_sum(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	struct token word = node_token(repairer->syntax, node);
	const char *type = node_type_name(node, repairer->arena);

	if (!token_is_among(word, "+ -"))
		return false;
	repair_replace(repairer, word, repair_printf(repairer, "), (%s)(", type));
	return repair_wrap(
		repairer, node,
		repair_printf(repairer, "%s_sat((%s)(", token_is(word, "+") ? "add" : "sub", type),
		"))");
}

/* A difference of unsigned numbers wraps because it is negative. */
static const struct type *wide_type(const struct repairer *repairer)
{
	const struct check *check = repairer->check;

	if (check->kind == CHECK_NARROWING)
		return check->operand_types[0];
	if (flow_is(repairer->flow, check->node, "- -="))
		return type_scalar(TYPE_SIGNED, 8);
	return type_scalar(check->result_type->kind, 8);
}

/* A cast of the first operand widens the whole chain of operators that begins with it. */
static bool widen_operands(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;

	if (node->kind != CXCursor_BinaryOperator || node->lanes > 1 || node->leaf->size == 8)
		return false;
	if (node->begin == repairer->widened_at)
		return true;
	repairer->widened_at = node->begin;
	return repair_wrap(repairer, node,
			   repair_printf(repairer, "(%s)", wide_type(repairer)->name), "");
}

static const struct flow_variable *variable_taking(const struct repairer *repairer)
{
	const struct flow *flow = repairer->flow;

	if (is_update(repairer))
		return flow_holder(flow, repairer->node);
	for (const struct syntax_node *node = repairer->node; node->leaf; node = node->parent)
		if (flow->destinations[node->number])
			return flow->destinations[node->number];
	return NULL;
}

/* The variable's type is shared with any that its statement declares, so those widen too. */
static bool widen_variable(struct repairer *repairer)
{
	const struct flow_variable *variable = variable_taking(repairer);
	const struct syntax_node *declaration = variable ? variable->node : NULL;
	const struct type *type = wide_type(repairer);
	unsigned lanes = repairer->node->lanes;

	if (!declaration || !(node_is_integer(declaration) || declaration->array_length) ||
	    (declaration->kind == CXCursor_ParmDecl &&
	     declaration->begin >= repairer->syntax->kernel->begin &&
	     declaration->begin < repairer->syntax->kernel->end))
		return false;
	if (declaration->kind == CXCursor_VarDecl)
		declaration = declaration->parent->children[0];

	struct scanner scanner =
		syntax_scan(repairer->syntax, declaration->begin, declaration->declaration);
	const char *name = lanes > 1 ? type_vector(type, lanes, repairer->arena)->name : type->name;
	for (struct token token; (token = scan_nonblank(&scanner)).kind == TOKEN_NAME;) {
		if (token_is_among(token, "const volatile local __local private __private"))
			continue;
		repair_replace(repairer, token, name);
		name = "";
	}
	if (repairer->check->kind != CHECK_NARROWING)
		widen_operands(repairer);
	return true;
}

static bool compute_unsigned(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	const char *type = repairer->check->result_type->name;
	const char *opening = repair_printf(repairer, "(%s)((u%s)", type, type);

	if (node->lanes > 1)
		return false;
	if (is_update(repairer))
		return spell_out_update(repairer, opening, ")");
	if (is_primary(node->children[0]))
		return repair_wrap(repairer, node, opening, ")");
	repair_replace(repairer, node_token(repairer->syntax, node),
		       repair_printf(repairer, ") %.1s", node_token(repairer->syntax, node).text));
	return repair_wrap(repairer, node, repair_printf(repairer, "%s(", opening), ")");
}

static bool multiply(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	bool is_plain = true;

	for (size_t i = 1; i < node->child_count; i++)
		is_plain &= is_primary(node->children[i]);
	repair_replace(repairer, flow_builtin(repairer->flow, node), is_plain ? "" : "(");
	repair_replace(repairer, repair_token_after(repairer, node->children[1]),
		       is_plain ? " *" : ") * (");
	if (node->child_count > 3)
		repair_replace(repairer, repair_token_after(repairer, node->children[2]),
			       is_plain ? " +" : ") + (");
	return repair_wrap(repairer, node, "", is_plain ? "" : ")");
}

static bool guard(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;

	if (node->lanes > 1 || !node_is_pure(repairer->syntax, node->children[1]))
		return false;

	const char *right = operand_text(repairer, node->children[1]);
	const char *opening = repairer->check->kind == CHECK_DIVISION
				      ? repair_printf(repairer, "(%s != 0 ? ", right)
				      : repair_printf(repairer, "(%s < %u ? ", right,
						      repairer->check->result_type->bits);
	if (is_update(repairer))
		return spell_out_update(repairer, opening, " : 0)");
	return repair_wrap(repairer, node, opening, " : 0)");
}

static bool order_limits(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	bool is_clamp = flow_is(repairer->flow, node, "clamp");
	const struct syntax_node *low = node->children[is_clamp ? 2 : 1],
				 *high = node->children[is_clamp ? 3 : 2];
	const char *a = repair_text(repairer, low), *b = repair_text(repairer, high);

	if (!node_is_pure(repairer->syntax, low) || !node_is_pure(repairer->syntax, high))
		return false;
	if (is_clamp && !(low->is_constant && high->is_constant))
		splice_replace(repairer->splices, low->begin, high->end,
			       repair_printf(repairer, "min(%s, %s), max(%s, %s)", a, b, a, b));
	else
		splice_replace(repairer->splices, low->begin, high->end,
			       repair_printf(repairer, "%s, %s", b, a));
	return is_clamp || repair_wrap(repairer, node, "(1.0f - ", ")");
}

#define KIND(NAME) (1U << CHECK_##NAME)

/* A repair has a row for each function that makes it. */
static const struct {
	enum repair repair;
	unsigned kinds;
	bool (*make)(struct repairer *repairer);
} repairs[] = {
	{REPAIR_WIDEN, KIND(OVERFLOW) | KIND(WRAP) | KIND(SHIFT), widen_operands},
	{REPAIR_WIDEN_VARIABLE, KIND(OVERFLOW) | KIND(WRAP) | KIND(NARROWING), widen_variable},
	{REPAIR_SATURATE, KIND(CONVERSION) | KIND(NARROWING), saturate_conversion},
	{REPAIR_SATURATE, KIND(OVERFLOW) | KIND(WRAP), saturate_sum},
	{REPAIR_UNSIGNED, KIND(OVERFLOW), compute_unsigned},
	{REPAIR_MULTIPLY, KIND(MUL24), multiply},
	{REPAIR_BY_LANES, KIND(ALIGNMENT), repair_by_lanes},
	{REPAIR_BY_BYTES, KIND(ALIGNMENT), repair_by_bytes},
	{REPAIR_GUARD, KIND(DIVISION) | KIND(SHIFT), guard},
	{REPAIR_ORDER_LIMITS, KIND(LIMITS), order_limits},
	{REPAIR_SAMPLER, KIND(SAMPLER_COORDINATES) | KIND(SAMPLER_REPEAT) | KIND(SAMPLER_FILTER),
	 repair_sampler},
	{REPAIR_PIXEL_FUNCTION, KIND(IMAGE_FORMAT), repair_pixel_function},
};

size_t checked_repair(const struct checked_build *build, const struct check *const *checks,
		      size_t count, enum repair repair, struct splices *splices)
{
	struct arena *arena = splices->arena;
	struct repairer *repairers = must(arena_alloc(arena, count, sizeof *repairers));
	size_t repaired = 0;

	for (size_t i = 0; i < count; i++) {
		repairers[i] = (struct repairer){&build->checker->flow,
						 &build->code->syntax,
						 checks[i],
						 checks[i]->node,
						 splices,
						 arena,
						 .widened_at = i ? repairers[i - 1].widened_at : 0};
		for (size_t j = 0; j < COUNT_OF(repairs); j++)
			if (repairs[j].repair == repair &&
			    repairs[j].kinds >> checks[i]->kind & 1 &&
			    repairs[j].make(&repairers[i]))
				repaired++;
	}
	/* An inner operation has the lower number, so it closes first and opens last. */
	for (size_t i = 0; i < count; i++)
		if (repairers[i].wrapped && *repairers[i].closing)
			splice_insert(splices, repairers[i].wrapped->end, repairers[i].closing);
	for (size_t i = count; i-- > 0;)
		if (repairers[i].wrapped && *repairers[i].opening)
			splice_insert(splices, repairers[i].wrapped->begin, repairers[i].opening);
	return repaired;
}
