/* Where floats cross between memory that keeps its layout and values that are wide. */
#include <inttypes.h>

#include "analysis/instrument/wide/widen_private.h"
#include "lib/base/number.h"

static const char *space_of(const struct node *node)
{
	return node->nature & NATURE_GLOBAL	? "global"
	       : node->nature & NATURE_CONSTANT ? "constant"
						: "private";
}

/* These two give the name of a function that is called like vloadN or vstoreN, after `cld_s`. */
static const char *loader(struct widener *widener, const char *space, unsigned lanes)
{
	const char *name = must(arena_printf(widener->arena, "cld_load_%s%u", space, lanes));
	FILE *out = widener->weave.definitions.out;

	if (!weave_needs(&widener->weave, name))
		return name;
	fprintf(out,
		"cld_wide%1$s %2$s(cld_state *s, size_t i, const volatile __%3$s float *given) {\n"
		"  const __%3$s float *p = (const __%3$s float *)given + i * %4$u;\n"
		"  cld_wide%1$s v;\n",
		lanes_suffix(lanes, widener->arena), name, space, lanes);
	for (unsigned i = 0; i < lanes; i++)
		fprintf(out,
			strcmp(space, "global") == 0 ? "  v%s = cld_load(s, p + %u);\n"
						     : "  v%s = p[%u];\n",
			weave_lane(&widener->weave, i, lanes), i);
	fputs("  return v;\n}\n", out);
	return name;
}

static const char *storer(struct widener *widener, unsigned lanes)
{
	const char *name = must(arena_printf(widener->arena, "cld_store%u", lanes));
	FILE *out = widener->weave.definitions.out;

	if (!weave_needs(&widener->weave, name))
		return name;
	fprintf(out,
		"void %s(cld_state *s, cld_wide%s v, size_t i, volatile __global float *p) {\n",
		name, lanes_suffix(lanes, widener->arena));
	for (unsigned i = 0; i < lanes; i++)
		fprintf(out, "  cld_store(s, (__global float *)p + i * %u + %u, v%s);\n", lanes, i,
			weave_lane(&widener->weave, i, lanes));
	fputs("}\n", out);
	return name;
}

/* Statements that copy between `(*cld_p)`, which is narrow, and its twin `cld_v`. */
struct transfer {
	struct widener *widener;
	const char *space;
	bool is_store;
	FILE *out;
};

static bool is_float(const struct type *leaf)
{
	return leaf == type_scalar(TYPE_FLOAT, sizeof(float));
}

/* It can be copied without the names of its members, which a union does not have in a type. */
static bool is_row_of_floats(const struct type *type)
{
	return is_float(type_uniform(type)) && !type->has_padding;
}

bool record_is_transferable(const struct type *record)
{
	if (is_row_of_floats(record) || type_is_leaf(record))
		return true;
	if (record->element)
		return record_is_transferable(record->element);
	for (size_t i = 0; i < record->count; i++)
		if (!*record->members[i].name || !record_is_transferable(record->members[i].type))
			return false;
	return true;
}

static void transfer_floats(const struct transfer *transfer, const char *path, const char *wide,
			    const char *index, unsigned lanes)
{
	if (transfer->is_store)
		fprintf(transfer->out, "%s(cld_s, %s, %s, (__global float *)&(*cld_p)%s); ",
			storer(transfer->widener, lanes), wide, index, path);
	else
		fprintf(transfer->out, "%s = %s(cld_s, %s, (__%s float *)&(*cld_p)%s); ", wide,
			loader(transfer->widener, transfer->space, lanes), index, transfer->space,
			path);
}

static void transfer_part(const struct transfer *transfer, const struct type *type,
			  const char *path)
{
	struct arena *arena = transfer->widener->arena;
	const char *wide = must(arena_printf(arena, "cld_v%s", path));
	const char *index = must(arena_printf(arena, "cld_i%zu", strlen(path)));

	if (type->kind <= TYPE_VECTOR && is_float(type_uniform(type))) {
		transfer_floats(transfer, path, wide, "0", (unsigned)type_value_count(type));
	} else if (type->kind <= TYPE_VECTOR) {
		fprintf(transfer->out,
			transfer->is_store ? "(*cld_p)%2$s = %1$s; " : "%1$s = (*cld_p)%2$s; ",
			wide, path);
	} else if (type->kind == TYPE_ARRAY || is_row_of_floats(type)) {
		fprintf(transfer->out, "for (int %1$s = 0; %1$s < %2$" PRIu64 "; %1$s++) { ", index,
			type->element ? type->count : type_value_count(type));
		if (type->element)
			transfer_part(transfer, type->element,
				      must(arena_printf(arena, "%s[%s]", path, index)));
		else
			transfer_floats(
				transfer, path,
				must(arena_printf(arena, "((cld_wide *)&%s)[%s]", wide, index)),
				index, 1);
		fputs("} ", transfer->out);
	} else {
		for (const struct member *at = type->members; at < type->members + type->count;
		     at++)
			transfer_part(transfer, at->type,
				      must(arena_printf(arena, "%s.%s", path, at->name)));
	}
}

static const struct type *type_of(const struct node *node, struct arena *arena)
{
	return node->record ? node->record : type_named(node_type_name(node, arena), arena);
}

static const char *transfer_text(struct widener *widener, const struct node *place, bool is_store)
{
	struct buffer buffer;

	transfer_part(&(struct transfer){widener, space_of(place), is_store, buffer_open(&buffer)},
		      type_of(place, widener->arena), "");
	return buffer_close(&buffer, widener->arena).data;
}

/* "cld_wide4", "struct cld_wide_body" */
static const char *twin_of(const struct node *node, struct arena *arena)
{
	if (!node->record)
		return must(arena_printf(arena, "cld_wide%s", lanes_suffix(node->lanes, arena)));

	const char *name = node->record->name, *space = strchr(name, ' ');
	int keyword = space ? (int)(space + 1 - name) : 0;
	return must(arena_printf(arena, "%.*s" TWIN "%s", keyword, name, name + keyword));
}

/* The place and a closing parenthesis are to follow. */
static const char *declare_both(const struct node *place, struct arena *arena)
{
	return must(arena_printf(arena, "({ %1$s cld_v; __%2$s %3$s *cld_p = (__%2$s %3$s *)&(",
				 twin_of(place, arena), space_of(place),
				 type_of(place, arena)->name));
}

/* What goes before and after a narrow place to make its value. */
static void load_texts(struct widener *widener, const struct node *place, const char *texts[2])
{
	struct arena *arena = widener->arena;

	if (!place->record) {
		texts[0] = must(arena_printf(arena, " %s(cld_s, 0, (__%s float *)&(",
					     loader(widener, space_of(place), place->lanes),
					     space_of(place)));
		texts[1] = "))";
		return;
	}
	texts[0] = declare_both(place, arena);
	texts[1] =
		must(arena_printf(arena, "); %scld_v; })", transfer_text(widener, place, false)));
}

static void widen_load(struct widener *widener, const struct node *place)
{
	const char *texts[2];

	load_texts(widener, place, texts);
	splice_insert(widener->splices, place->begin, texts[0]);
	widen_children(widener, place);
	splice_insert(widener->splices, place->end, texts[1]);
}

/* Other work-items may be writing the other lanes. */
static const char *store_changed_lanes(struct widener *widener, unsigned lanes)
{
	const char *text = "";

	for (unsigned i = 0; i < lanes; i++)
		text = must(arena_printf(
			widener->arena,
			"%1$sif (cld_bits(cld_v.s%2$x) != cld_bits(cld_was.s%2$x)) "
			"cld_store(cld_s, (__global float *)cld_p + %2$u, cld_v.s%2$x); ",
			text, i));
	return text;
}

/* The assignment is made to a wide copy of the place, which is then stored. */
static void widen_store(struct widener *widener, const struct node *node, const struct node *place)
{
	const struct node *left = node->children[0];
	const char *text = widener->syntax->text.data;
	struct arena *arena = widener->arena;
	bool is_partial = node_core(left) != place;
	const char *load = is_partial || node->kind == CXCursor_CompoundAssignOperator
				   ? transfer_text(widener, place, false)
				   : "";

	if (is_partial)
		load = must(
			arena_printf(arena, "%s%s cld_was = cld_v; ", load, twin_of(place, arena)));
	splice_replace(widener->splices, left->begin, place->begin, declare_both(place, arena));
	widen_children(widener, place);
	splice_replace(widener->splices, place->end, left->end,
		       arena_printf(arena, "); %s%s cld_r = (%.*scld_v%.*s", load,
				    twin_of(node, arena), (int)(place->begin - left->begin),
				    text + left->begin, (int)(left->end - place->end),
				    text + place->end));
	widen_tree(widener, node->children[1]);
	splice_insert(widener->splices, node->end,
		      arena_printf(arena, "); %scld_r; })",
				   is_partial ? store_changed_lanes(widener, place->lanes)
					      : transfer_text(widener, place, true)));
}

const struct node *node_whole(const struct node *node)
{
	while (node->child_count && !node_is_implicit(node) &&
	       (node->kind == CXCursor_ParenExpr ||
		(node->children[0]->lanes > 1 && (node->kind == CXCursor_UnexposedExpr ||
						  node->kind == CXCursor_ArraySubscriptExpr))))
		node = node->children[0];
	return node;
}

static bool is_narrow_place(const struct node *node)
{
	return node_is_narrow(node) && !node->is_pointer && node_whole(node) == node &&
	       !node_is_implicit(node);
}

bool node_is_accessed(const struct syntax *syntax, const struct node *place)
{
	const struct node *user = place->parent;

	while (node_whole(user) == place)
		user = user->parent;
	return user->kind != CXCursor_MemberRefExpr &&
	       !(user->kind == CXCursor_UnaryOperator && token_is(node_word(syntax, user), "&"));
}

bool widen_access(struct widener *widener, const struct node *node)
{
	bool is_assignment = node->kind == CXCursor_CompoundAssignOperator ||
			     token_is(node_word(widener->syntax, node), "=");

	if (is_assignment && is_narrow_place(node_whole(node->children[0])))
		widen_store(widener, node, node_whole(node->children[0]));
	else if (is_narrow_place(node) && node_is_accessed(widener->syntax, node))
		widen_load(widener, node);
	else
		return false;
	return true;
}

unsigned vector_access_lanes(struct token name)
{
	const char *digits =
		name.text + strlen(token_begins_with(name, "vload") ? "vload" : "vstore");
	uint64_t lanes;

	if (!token_begins_with(name, "vload") && !token_begins_with(name, "vstore"))
		return 0;
	return number_scan(&digits, &lanes) ? (unsigned)lanes : 0;
}

bool widen_vector_access(struct widener *widener, const struct node *call)
{
	struct token name = node_word(widener->syntax, call);
	const struct node *pointer = node_unconverted(call->children[call->child_count - 1]);
	unsigned lanes = vector_access_lanes(name);

	if (!lanes || !node_is_narrow(pointer))
		return false;
	splice_word(widener->syntax, widener->splices, name,
		    call->leaf ? loader(widener, space_of(pointer), lanes)
			       : storer(widener, lanes));
	splice_insert(widener->splices, call->children[1]->begin, "cld_s, ");
	widen_children(widener, call);
	return true;
}

/* An argument that is passed by value gets another name, and its own goes to a wide copy. */
void widen_arguments(struct widener *widener)
{
	const struct routine *kernel = widener->syntax->kernel;

	for (size_t i = 0; i < kernel->parameter_count; i++) {
		const struct node *parameter = &kernel->parameters[i];
		struct token name = parameter_word(widener->syntax, parameter);
		const char *given = must(arena_printf(widener->arena, "cld_given%zu", i)),
			   *texts[2];

		if (parameter->is_pointer || !node_is_wide(parameter) || name.kind != TOKEN_NAME)
			continue;
		load_texts(widener, parameter, texts);
		splice_word(widener->syntax, widener->splices, name, given);
		splice_insert(widener->splices, widener->weave.opening,
			      arena_printf(widener->arena, "%s %.*s = %s%s%s;\n",
					   twin_of(parameter, widener->arena), (int)name.length,
					   name.text, texts[0], given, texts[1]));
	}
}
