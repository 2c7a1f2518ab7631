/*
 * Checks reads and writes of images. Whether a sampler or a format fits a call is known before the
 * launch, so the added code only counts such calls. Where a helper function serves several images
 * or samplers, a call is at fault only if it fits none of them.
 */
#include "analysis/instrument/checked/checker.h"
#include "lib/driver/driver.h"

struct image_call {
	const struct syntax_node *node, *image, *coordinates;
	bool is_write;
	/* The kind of number in the pixel that the function takes or returns. */
	enum type_kind pixel_kind;
	struct origin images, samplers;
	bool has_sampler;
};

typedef bool object_test(const struct image_call *call, const struct flow_object *object);

/* The first object of the set if all of them pass the test; else NULL. */
static const struct flow_object *all_pass(const struct flow *flow, const struct image_call *call,
					  struct origin origin, object_test *test)
{
	const struct flow_object *first = NULL;

	for (size_t i = flow->object_count; !origin.is_unknown && i-- > 0;) {
		if (!(origin.objects >> i & 1))
			continue;
		if (!test(call, &flow->objects[i]))
			return NULL;
		first = &flow->objects[i];
	}
	return first;
}

static bool is_image(const struct image_call *call, const struct flow_object *object)
{
	(void)call;
	return object->memory.kind == MEMORY_IMAGE;
}

static bool has_other_format(const struct image_call *call, const struct flow_object *object)
{
	uint64_t type = object->memory.image.channel_type;
	enum type_kind kind = TYPE_FLOAT;

	if (type >= CL_SIGNED_INT8 && type <= CL_SIGNED_INT32)
		kind = TYPE_SIGNED;
	else if (type >= CL_UNSIGNED_INT8 && type <= CL_UNSIGNED_INT32)
		kind = TYPE_UNSIGNED;
	return is_image(call, object) && kind != call->pixel_kind;
}

static bool repeats(const struct sampler *sampler)
{
	return sampler->addressing == CL_ADDRESS_REPEAT ||
	       sampler->addressing == CL_ADDRESS_MIRRORED_REPEAT;
}

static bool needs_real_coordinates(const struct image_call *call, const struct flow_object *object)
{
	const struct sampler *sampler = &object->sampler;

	return !node_is_real(call->coordinates) &&
	       (sampler->normalized || sampler->filter == CL_FILTER_LINEAR || repeats(sampler));
}

static bool repeats_unnormalised(const struct image_call *call, const struct flow_object *object)
{
	(void)call;
	return repeats(&object->sampler) && !object->sampler.normalized;
}

static bool filters_integers(const struct image_call *call, const struct flow_object *object)
{
	return call->pixel_kind != TYPE_FLOAT && object->sampler.filter == CL_FILTER_LINEAR;
}

static bool has_no_border(const struct image_call *call, const struct flow_object *object)
{
	(void)call;
	return object->sampler.addressing == CL_ADDRESS_NONE && !object->sampler.normalized;
}

/* Makes the call only if `condition` is false. A read that is left out gives `filler`. */
static void skip_call_if(struct checker *checker, const struct image_call *call,
			 const char *condition, const char *filler)
{
	const char *type = call->is_write ? "void" : node_type_name(call->node, checker->arena);

	checker_wrap(checker, call->node,
		     checker_printf(checker, "(%s ? (%s)(%s) : ", condition, type, filler), ")");
}

static struct check new_check(const struct checker *checker, const struct image_call *call,
			      enum check_kind kind)
{
	const struct flow_object *image = all_pass(&checker->flow, call, call->images, is_image);

	return (struct check){kind, .node = call->node, .reads = !call->is_write,
			      .writes = call->is_write,
			      .object = image ? (int)(image - checker->flow.objects) : -1};
}

static void count_misfit(struct checker *checker, const struct image_call *call, struct check check)
{
	skip_call_if(checker, call,
		     checker_printf(checker, "cld_hit(cld_s, %zu, 0, 0, 0, 0) >= CLD_POISON",
				    checker_add(checker, check)),
		     "127");
}

static void check_sampler(struct checker *checker, const struct image_call *call)
{
	static const struct {
		enum check_kind kind;
		object_test *test;
	} misfits[] = {
		{CHECK_SAMPLER_COORDINATES, needs_real_coordinates},
		{CHECK_SAMPLER_REPEAT, repeats_unnormalised},
		{CHECK_SAMPLER_FILTER, filters_integers},
	};

	for (size_t i = 0; i < COUNT_OF(misfits); i++) {
		const struct flow_object *sampler =
			all_pass(&checker->flow, call, call->samplers, misfits[i].test);
		struct check check = new_check(checker, call, misfits[i].kind);

		if (!sampler)
			continue;
		if (sampler->description.argument < 0)
			check.sampler = sampler->declaration;
		count_misfit(checker, call, check);
		return;
	}
}

/* The functions that give an image's extent in each coordinate. A layer's number is clamped. */
static size_t extent_functions(uint64_t image_type, bool has_sampler, const char *names[3])
{
	size_t count = 0;

	names[count++] = "get_image_width";
	if (image_type == CL_MEM_OBJECT_IMAGE2D || image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
	    image_type == CL_MEM_OBJECT_IMAGE3D)
		names[count++] = "get_image_height";
	if (image_type == CL_MEM_OBJECT_IMAGE3D)
		names[count++] = "get_image_depth";
	if (!has_sampler && (image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY ||
			     image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY))
		names[count++] = "get_image_array_size";
	return count;
}

static void check_coordinates(struct checker *checker, const struct image_call *call)
{
	const struct flow *flow = &checker->flow;
	const struct flow_object *image = all_pass(flow, call, call->images, is_image);
	const struct syntax_node *coordinates = call->coordinates;
	struct check check = new_check(checker, call, CHECK_COORDINATES);
	const char *functions[3], *arguments = "";

	if (!image || !node_is_pure(flow->syntax, coordinates) ||
	    (call->has_sampler && !all_pass(flow, call, call->samplers, has_no_border)))
		return;
	if (instrumenter_must_define(&checker->instrumenter, "outside"))
		fputs(NOINLINE
		      "int cld_outside(cld_state *s, uint k, long x, ulong width, long y,\n"
		      "    ulong height, long z, ulong depth) {\n"
		      "  if (x < width && y < height && z < depth) return 0;\n"
		      "  cld_hit(s, k, x, y, z, 0);\n  return 1;\n}\n",
		      checker->functions.out);

	size_t count = extent_functions(image->memory.image.type, call->has_sampler, functions);
	for (unsigned i = 0; i < COUNT_OF(functions); i++) {
		if (i >= count || i >= coordinates->lanes) {
			arguments = checker_printf(checker, "%s, 0, 1", arguments);
			continue;
		}
		check.operand_types[i] = type_scalar(TYPE_SIGNED, 8);
		arguments = checker_printf(
			checker, "%s, %s((%s)%s), %s(%s)", arguments,
			node_is_real(coordinates) ? "convert_long_sat_rtn" : "",
			checker_copy(checker, coordinates),
			instrumenter_lane(&checker->instrumenter, i, coordinates->lanes),
			functions[i], checker_copy(checker, call->image));
	}

	size_t number = checker_add(checker, check);
	skip_call_if(checker, call,
		     checker_printf(checker, "cld_outside(cld_s, %zu%s)", number, arguments),
		     checker_printf(checker, "CLD_RECORD(cld_s, %zu)->mode >= CLD_POISON ? 127 : 0",
				    number));
}

void check_images(struct checker *checker, const struct syntax_node *node)
{
	struct flow *flow = &checker->flow;
	struct token name = flow_builtin(flow, node);
	struct image_call call = {node, .is_write = token_begins_with(name, "write_image")};

	/* Calls with more arguments choose a level of detail. */
	if (!(call.is_write || token_begins_with(name, "read_image")) || node->child_count < 3 ||
	    node->child_count > 4)
		return;
	call.image = node->children[1];
	call.has_sampler = !node->children[2]->leaf && node->child_count == 4;
	call.coordinates = node->children[call.has_sampler ? 3 : 2];

	const struct syntax_node *pixel =
		call.is_write ? node->children[node->child_count - 1] : node;
	if (!pixel->leaf || !call.coordinates->leaf)
		return;
	call.pixel_kind = pixel->leaf->kind;
	call.images = flow_origin(flow, call.image);
	if (call.has_sampler) {
		call.samplers = flow_origin(flow, node->children[2]);
		check_sampler(checker, &call);
	}
	if (all_pass(flow, &call, call.images, has_other_format))
		count_misfit(checker, &call, new_check(checker, &call, CHECK_IMAGE_FORMAT));
	check_coordinates(checker, &call);
}
