/*
 * Finds the objects that each pointer, image and sampler may stand for. The sets only grow, and
 * whatever is not understood is marked unknown, so an access outside all of a set is a real fault.
 */
#include "analysis/instrument/checked/flow.h"
#include "lib/driver/driver.h"

static const struct origin unknown = {.is_unknown = true, .is_recast = true};

static struct origin joined(struct origin a, struct origin b)
{
	return (struct origin){a.objects | b.objects, a.is_unknown || b.is_unknown,
			       a.is_recast || b.is_recast};
}

enum address_space node_space(const struct syntax_node *node)
{
	if (node->type_flags & TYPE_FLAG_GLOBAL)
		return SPACE_GLOBAL;
	if (node->type_flags & TYPE_FLAG_CONSTANT)
		return SPACE_CONSTANT;
	return node->type_flags & TYPE_FLAG_LOCAL ? SPACE_LOCAL : SPACE_PRIVATE;
}

static struct origin add_object(struct flow *flow, const struct flow_object *object)
{
	size_t number = 0;

	while (number < flow->object_count &&
	       flow->objects[number].declaration != object->declaration)
		number++;
	if (number == MAX_OBJECTS)
		return unknown;
	if (number == flow->object_count)
		flow->objects[flow->object_count++] = *object;
	return (struct origin){.objects = UINT64_C(1) << number};
}

struct place flow_place(const struct flow *flow, const struct syntax_node *lvalue)
{
	const struct syntax_node *node = node_bare(lvalue);

	if (node->kind == CXCursor_DeclRefExpr)
		return (struct place){.variable = node};
	if (!node->child_count ||
	    (node->kind != CXCursor_MemberRefExpr && node->kind != CXCursor_ArraySubscriptExpr &&
	     !node_picks_lanes(node) && !flow_is_unary(flow, node, "*")))
		return (struct place){0};

	const struct syntax_node *base = node->children[0];
	if (base->is_pointer && !flow_is_array(flow, node_bare(base)))
		return (struct place){.pointer = base};
	return flow_place(flow, base);
}

static struct origin origin_of_address(struct flow *flow, const struct syntax_node *lvalue)
{
	struct place place = flow_place(flow, lvalue);
	const struct syntax_node *variable = place.variable;

	if (place.pointer)
		return flow_origin(flow, place.pointer);
	if (!variable || !variable->declaration ||
	    (variable->is_pointer && !flow_is_array(flow, variable)))
		return unknown;
	flow->is_escaping[variable->number] = true;
	return add_object(flow, &(struct flow_object){
					{flow_name_at(flow, variable->declaration), -1,
					 .space = node_space(variable)},
					.declaration = variable->declaration,
				});
}

static bool add_sampler_flag(struct sampler *sampler, struct token token)
{
	if (token_is(token, "CLK_NORMALIZED_COORDS_TRUE"))
		sampler->normalized = true;
	else if (token_is(token, "CLK_FILTER_LINEAR"))
		sampler->filter = CL_FILTER_LINEAR;
	else if (token_is_among(token, "CLK_ADDRESS_REPEAT CLK_ADDRESS_MIRRORED_REPEAT"))
		sampler->addressing = CL_ADDRESS_REPEAT;
	else if (token_is_among(token, "CLK_ADDRESS_CLAMP CLK_ADDRESS_CLAMP_TO_EDGE"))
		sampler->addressing = CL_ADDRESS_CLAMP;
	else
		return token_is_among(token, "CLK_NORMALIZED_COORDS_FALSE CLK_FILTER_NEAREST "
					     "CLK_ADDRESS_NONE");
	return true;
}

/* The sampler whose flags are written from `offset` on. Unknown if anything else is. */
static struct origin origin_of_flags(struct flow *flow, size_t offset)
{
	struct scanner scanner = syntax_scan(flow->syntax, offset, flow->syntax->text.size);
	struct flow_object object = {
		.description.argument = -1,
		.declaration = offset,
		.is_sampler = true,
		.sampler = {false, CL_ADDRESS_NONE, CL_FILTER_NEAREST},
	};

	for (struct token token; (token = scan_nonblank(&scanner)).kind;) {
		if (token_is_among(token, ", ;"))
			return add_object(flow, &object);
		if (!token_is_among(token, "( | )") && !add_sampler_flag(&object.sampler, token))
			break;
	}
	return unknown;
}

static struct origin origin_of_variable(struct flow *flow, const struct syntax_node *node)
{
	const struct flow_variable *variable = flow_variable(flow, node);

	if (!variable)
		return unknown;
	if (variable->node && variable->node->kind == CXCursor_ParmDecl)
		return variable->origin;
	if (node->is_pointer)
		return variable->node ? variable->origin : unknown;

	struct scanner scanner =
		syntax_scan(flow->syntax, node->declaration, flow->syntax->text.size);
	scan_nonblank(&scanner);
	if (!token_is(scan_nonblank(&scanner), "="))
		return unknown;
	return origin_of_flags(flow, syntax_offset(flow->syntax, scanner.at));
}

static struct origin origin_of_cast(struct flow *flow, const struct syntax_node *node)
{
	const struct syntax_node *operand = node->children[node->child_count - 1];

	if (node->is_pointer && !operand->is_pointer)
		return node_bare(operand)->has_integer ? (struct origin){0} : unknown;
	if (operand->leaf && !node_bare(operand)->declaration)
		return origin_of_flags(flow, operand->begin);

	struct origin origin = flow_origin(flow, operand);
	origin.is_recast |= node->size != operand->size;
	return origin;
}

struct origin flow_origin(struct flow *flow, const struct syntax_node *node)
{
	struct syntax_node *const *children = node->children;

	if (flow_is_array(flow, node))
		return origin_of_address(flow, node);
	if (node->kind == CXCursor_DeclRefExpr)
		return origin_of_variable(flow, node);
	if (!node->child_count)
		return unknown;
	if (node->kind == CXCursor_ParenExpr)
		return flow_origin(flow, children[0]);
	if (node->kind == CXCursor_CStyleCastExpr || node_is_implicit(node))
		return origin_of_cast(flow, node);
	if (node->kind == CXCursor_CallExpr)
		return flow_variable(flow, node) ? flow_variable(flow, node)->origin : unknown;
	if (node->kind == CXCursor_ConditionalOperator && node->child_count == 3)
		return joined(flow_origin(flow, children[1]), flow_origin(flow, children[2]));
	if (flow_is_unary(flow, node, "&"))
		return origin_of_address(flow, children[0]);
	if (flow_is(flow, node, "= ,"))
		return flow_origin(flow, children[1]);
	if (flow_is(flow, node, "+ - += -= ++ --"))
		return flow_origin(flow,
				   children[children[0]->is_pointer ? 0 : node->child_count - 1]);
	return unknown;
}

static struct origin origin_of_argument(struct flow *flow, size_t index)
{
	const struct syntax_node *parameter = &flow->syntax->kernel->parameters[index];
	const struct argument *argument = &flow->code->launch->command.arguments[index];
	struct flow_object object = {
		{flow_name_at(flow, parameter->declaration), (int)index,
		 .space = node_space(parameter)},
		parameter->declaration,
		.memory = runner_memory(flow->code->runner, argument->memory),
	};

	if (argument->kind == ARG_SAMPLER && argument->value.size == sizeof object.sampler) {
		object.is_sampler = true;
		memcpy(&object.sampler, argument->value.data, sizeof object.sampler);
		return add_object(flow, &object);
	}
	/* A pointer into the middle of an allocation may rightly be used to reach backwards. */
	if (argument->kind == ARG_POINTER && argument->offset)
		return unknown;
	if (argument->memory || object.description.space == SPACE_LOCAL)
		object.description.size = argument->size;
	return parameter->is_pointer || argument->kind == ARG_IMAGE ? add_object(flow, &object)
								    : unknown;
}

/* Returns whether the origin of the node's destination has grown. */
static bool propagate(struct flow *flow, const struct syntax_node *node)
{
	struct flow_variable *destination = flow->destinations[node->number];

	if (!destination || node->leaf)
		return false;
	/* What is stored through a pointer does not change that pointer. */
	if (flow_is(flow, node->parent, "=") && !node_bare(node->parent->children[0])->declaration)
		return false;

	struct origin before = destination->origin;
	bool is_static = destination->node && destination->node->is_static;
	destination->origin = joined(before, is_static ? unknown : flow_origin(flow, node));
	return destination->origin.objects != before.objects ||
	       destination->origin.is_unknown != before.is_unknown ||
	       destination->origin.is_recast != before.is_recast;
}

void flow_find_origins(struct flow *flow)
{
	const struct syntax *syntax = flow->syntax;
	const struct syntax_function *kernel = syntax->kernel;

	for (size_t i = 0; i < kernel->parameter_count; i++)
		if (kernel->parameters[i].declaration)
			flow_variable(flow, &kernel->parameters[i])->origin =
				origin_of_argument(flow, i);
	/* A pointer whose address is taken may be changed anywhere. */
	for (size_t i = 0; i < syntax->node_count; i++) {
		const struct syntax_node *node = syntax->nodes[i];

		if (node->kind == CXCursor_DeclRefExpr && node->declaration &&
		    flow_is_unary(flow, node_user(node), "&"))
			flow_variable(flow, node)->origin = unknown;
	}
	for (bool has_grown = true; has_grown;) {
		has_grown = false;
		for (size_t i = 0; i < syntax->node_count; i++)
			has_grown |= propagate(flow, syntax->nodes[i]);
	}
}
