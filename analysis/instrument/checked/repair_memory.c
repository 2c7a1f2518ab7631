/* Repairs of misaligned accesses, of samplers, and of calls that do not fit an image's format. */
#include <inttypes.h>

#include "analysis/instrument/checked/repairer.h"
#include "lib/driver/driver.h"

/* Makes the access with `count` parts of the type `part`, which need only their own alignment. */
static bool access_in_parts(struct repairer *repairer, const char *part, uint64_t count)
{
	static const char *const qualifiers[] = {[SPACE_PRIVATE] = "",
						 [SPACE_GLOBAL] = "__global ",
						 [SPACE_CONSTANT] = "__constant ",
						 [SPACE_LOCAL] = "__local "};
	const struct syntax_node *node = repairer->node, *user = node_user(node);
	const struct check *check = repairer->check;
	const char *space = qualifiers[node_space(flow_place(repairer->flow, node).pointer)];
	const char *type = node_type_name(node, repairer->arena);
	bool is_recast = count != node->lanes;

	if (!check->writes) {
		const char *load = repair_printf(repairer, "vload%" PRIu64 "(0, (%sconst %s *)",
						 count, space, part);

		if (is_recast)
			load = repair_printf(repairer, "as_%s(%s", type, load);
		/* In *(T *)p, the new cast takes the place of the old one. */
		if (flow_is_unary(repairer->flow, node, "*") &&
		    node->children[0]->kind == CXCursor_CStyleCastExpr) {
			const struct syntax_node *cast = node->children[0];

			splice_replace(repairer->splices, node->begin,
				       cast->children[cast->child_count - 1]->begin, load);
			return repair_wrap(repairer, node, "", is_recast ? "))" : ")");
		}
		return repair_wrap(repairer, node, repair_printf(repairer, "%s&", load),
				   is_recast ? "))" : ")");
	}
	if (check->reads || !flow_is(repairer->flow, user, "="))
		return false;
	splice_replace(repairer->splices, user->begin, user->children[1]->begin, "");
	return repair_wrap(repairer, user,
			   repair_printf(repairer, "vstore%" PRIu64 "(as_%s%" PRIu64 "((%s)(",
					 count, part, count, type),
			   repair_printf(repairer, ")), 0, (%s%s *)&%s)", space, part,
					 repair_text(repairer, node)));
}

bool repair_by_lanes(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	struct token name = flow_builtin(repairer->flow, node);
	const char *aligned = memmem(name.text, name.length, "a_half", strlen("a_half"));

	/* The aligned form of 3 lanes has another stride than the plain one. */
	if (aligned && !token_contains(name, "3")) {
		repair_replace(
			repairer, name,
			repair_printf(repairer, "%.*s%.*s", (int)(aligned - name.text), name.text,
				      (int)(name.text + name.length - aligned - 1), aligned + 1));
		return true;
	}
	return !name.length && node->lanes > 1 &&
	       access_in_parts(repairer, node->leaf->name, node->lanes);
}

bool repair_by_bytes(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;

	return node->kind != CXCursor_CallExpr && node->leaf && node->size <= 16 &&
	       access_in_parts(repairer, "uchar", node->size);
}

bool repair_sampler(struct repairer *repairer)
{
	const struct check *check = repairer->check;
	struct scanner scanner =
		syntax_scan(repairer->syntax, check->sampler, repairer->syntax->text.size);

	if (!check->sampler)
		return false;
	for (struct token token;
	     (token = scan_nonblank(&scanner)).kind && !token_is_among(token, ", ;");) {
		if (token_is(token, "CLK_NORMALIZED_COORDS_TRUE") &&
		    check->kind == CHECK_SAMPLER_COORDINATES)
			repair_replace(repairer, token, "CLK_NORMALIZED_COORDS_FALSE");
		else if (token_is(token, "CLK_FILTER_LINEAR") &&
			 check->kind != CHECK_SAMPLER_REPEAT)
			repair_replace(repairer, token, "CLK_FILTER_NEAREST");
		else if (token_contains(token, "_REPEAT") && check->kind != CHECK_SAMPLER_FILTER)
			repair_replace(repairer, token, "CLK_ADDRESS_CLAMP_TO_EDGE");
	}
	return true;
}

/* How a format's pixels are read and written. */
struct pixel_function {
	const char *suffix, *type;
	/* The integer that 1.0f stands for. */
	unsigned scale;
};

static struct pixel_function pixel_function_for(uint64_t channel_type)
{
	switch (channel_type) {
	case CL_SIGNED_INT8:
	case CL_SIGNED_INT16:
	case CL_SIGNED_INT32:
		return (struct pixel_function){"i", "int4", 1};
	case CL_UNSIGNED_INT8:
	case CL_UNSIGNED_INT16:
	case CL_UNSIGNED_INT32:
		return (struct pixel_function){"ui", "uint4", 1};
	case CL_UNORM_INT8:
		return (struct pixel_function){"f", "float4", UINT8_MAX};
	case CL_UNORM_INT16:
		return (struct pixel_function){"f", "float4", UINT16_MAX};
	case CL_SNORM_INT8:
		return (struct pixel_function){"f", "float4", INT8_MAX};
	case CL_SNORM_INT16:
		return (struct pixel_function){"f", "float4", INT16_MAX};
	default:
		return (struct pixel_function){"f", "float4", 1};
	}
}

bool repair_pixel_function(struct repairer *repairer)
{
	const struct syntax_node *node = repairer->node;
	const struct check *check = repairer->check;
	struct pixel_function function = pixel_function_for(
		repairer->flow->objects[check->object].memory.image.channel_type);

	repair_replace(repairer, flow_builtin(repairer->flow, node),
		       repair_printf(repairer, "%s_image%s", check->writes ? "write" : "read",
				     function.suffix));
	if (check->writes)
		return repair_wrap(repairer, node->children[node->child_count - 1],
				   repair_printf(repairer, "convert_%s(", function.type),
				   function.scale > 1
					   ? repair_printf(repairer, ") / %u.0f", function.scale)
					   : ")");
	return repair_wrap(
		repairer, node,
		repair_printf(repairer, "convert_%s_rte(", node_type_name(node, repairer->arena)),
		function.scale > 1 ? repair_printf(repairer, " * %u.0f)", function.scale) : ")");
}
