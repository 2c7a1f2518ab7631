/*
 * Rewrites loads and stores of narrow memory, which keeps its floats, so that they give and take
 * wide values. Scalars and vectors go through generated functions; structs are copied member by
 * member.
 */
#include <inttypes.h>

#include "analysis/instrument/wide/widen_private.h"
#include "lib/base/number.h"

static const char *space_of(const struct syntax_node *node)
{
	if (node->type_flags & TYPE_FLAG_GLOBAL)
		return "global";
	return node->type_flags & TYPE_FLAG_CONSTANT ? "constant" : "private";
}

/*
 * load_function() and store_function() define a function on first use, and return its name. It
 * takes `cld_s`, and then the arguments of vloadN or vstoreN.
 */
static const char *load_function(struct widener *widener, const char *space, unsigned lanes)
{
	const char *name = must(arena_printf(widener->arena, "cld_load_%s%u", space, lanes));
	FILE *out = widener->instrumenter.definitions.out;

	if (!instrumenter_must_define(&widener->instrumenter, name))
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
			instrumenter_lane(&widener->instrumenter, i, lanes), i);
	fputs("  return v;\n}\n", out);
	return name;
}

static const char *store_function(struct widener *widener, unsigned lanes)
{
	const char *name = must(arena_printf(widener->arena, "cld_store%u", lanes));
	FILE *out = widener->instrumenter.definitions.out;

	if (!instrumenter_must_define(&widener->instrumenter, name))
		return name;
	fprintf(out,
		"void %s(cld_state *s, cld_wide%s v, size_t i, volatile __global float *p) {\n",
		name, lanes_suffix(lanes, widener->arena));
	for (unsigned i = 0; i < lanes; i++)
		fprintf(out, "  cld_store(s, (__global float *)p + i * %u + %u, v%s);\n", lanes, i,
			instrumenter_lane(&widener->instrumenter, i, lanes));
	fputs("}\n", out);
	return name;
}

/* Writes the statements that copy between `(*cld_p)`, which is narrow, and its twin `cld_v`. */
struct struct_copy {
	struct widener *widener;
	const char *space;
	bool is_store;
	FILE *out;
};

static bool is_float(const struct type *leaf)
{
	return leaf == type_scalar(TYPE_FLOAT, sizeof(float));
}

/* Such a type can be copied as an array. That serves unions, whose member names are not known. */
static bool is_row_of_floats(const struct type *type)
{
	return is_float(type_uniform(type)) && !type->has_padding;
}

bool record_is_copyable(const struct type *record)
{
	if (is_row_of_floats(record) || type_is_leaf(record))
		return true;
	if (record->element)
		return record_is_copyable(record->element);
	for (size_t i = 0; i < record->count; i++)
		if (!*record->members[i].name || !record_is_copyable(record->members[i].type))
			return false;
	return true;
}

static void copy_floats(const struct struct_copy *copy, const char *path, const char *wide,
			const char *index, unsigned lanes)
{
	if (copy->is_store)
		fprintf(copy->out, "%s(cld_s, %s, %s, (__global float *)&(*cld_p)%s); ",
			store_function(copy->widener, lanes), wide, index, path);
	else
		fprintf(copy->out, "%s = %s(cld_s, %s, (__%s float *)&(*cld_p)%s); ", wide,
			load_function(copy->widener, copy->space, lanes), index, copy->space, path);
}

static void copy_part(const struct struct_copy *copy, const struct type *type, const char *path)
{
	struct arena *arena = copy->widener->arena;
	const char *wide = must(arena_printf(arena, "cld_v%s", path));
	const char *index = must(arena_printf(arena, "cld_i%zu", strlen(path)));

	if (type->kind <= TYPE_VECTOR && is_float(type_uniform(type))) {
		copy_floats(copy, path, wide, "0", (unsigned)type_value_count(type));
	} else if (type->kind <= TYPE_VECTOR) {
		fprintf(copy->out,
			copy->is_store ? "(*cld_p)%2$s = %1$s; " : "%1$s = (*cld_p)%2$s; ", wide,
			path);
	} else if (type->kind == TYPE_ARRAY || is_row_of_floats(type)) {
		fprintf(copy->out, "for (int %1$s = 0; %1$s < %2$" PRIu64 "; %1$s++) { ", index,
			type->element ? type->count : type_value_count(type));
		if (type->element)
			copy_part(copy, type->element,
				  must(arena_printf(arena, "%s[%s]", path, index)));
		else
			copy_floats(copy, path,
				    must(arena_printf(arena, "((cld_wide *)&%s)[%s]", wide, index)),
				    index, 1);
		fputs("} ", copy->out);
	} else {
		for (const struct type_member *at = type->members; at < type->members + type->count;
		     at++)
			copy_part(copy, at->type,
				  must(arena_printf(arena, "%s.%s", path, at->name)));
	}
}

static const struct type *type_of(const struct syntax_node *node, struct arena *arena)
{
	return node->record ? node->record : type_named(node_type_name(node, arena), arena);
}

static const char *copy_text(struct widener *widener, const struct syntax_node *lvalue,
			     bool is_store)
{
	struct text_buffer buffer;

	copy_part(&(struct struct_copy){widener, space_of(lvalue), is_store,
					text_buffer_open(&buffer)},
		  type_of(lvalue, widener->arena), "");
	return text_buffer_close(&buffer, widener->arena).data;
}

/* The name of the node's wide type: "cld_wide4", "struct cld_wide_body". */
static const char *twin_of(const struct syntax_node *node, struct arena *arena)
{
	if (!node->record)
		return must(arena_printf(arena, "cld_wide%s", lanes_suffix(node->lanes, arena)));

	const char *name = node->record->name, *space = strchr(name, ' ');
	int keyword = space ? (int)(space + 1 - name) : 0;
	return must(arena_printf(arena, "%.*s" TWIN "%s", keyword, name, name + keyword));
}

/* Declares `cld_v` and `cld_p`. The lvalue and a closing parenthesis must follow. */
static const char *declare_both(const struct syntax_node *lvalue, struct arena *arena)
{
	return must(arena_printf(arena, "({ %1$s cld_v; __%2$s %3$s *cld_p = (__%2$s %3$s *)&(",
				 twin_of(lvalue, arena), space_of(lvalue),
				 type_of(lvalue, arena)->name));
}

/* Sets the texts that go before and after a narrow lvalue to load it as a wide value. */
static void load_texts(struct widener *widener, const struct syntax_node *lvalue,
		       const char *texts[2])
{
	struct arena *arena = widener->arena;

	if (!lvalue->record) {
		texts[0] = must(arena_printf(
			arena, " %s(cld_s, 0, (__%s float *)&(",
			load_function(widener, space_of(lvalue), lvalue->lanes), space_of(lvalue)));
		texts[1] = "))";
		return;
	}
	texts[0] = declare_both(lvalue, arena);
	texts[1] = must(arena_printf(arena, "); %scld_v; })", copy_text(widener, lvalue, false)));
}

static void widen_load(struct widener *widener, const struct syntax_node *lvalue)
{
	const char *texts[2];

	load_texts(widener, lvalue, texts);
	splice_insert(widener->splices, lvalue->begin, texts[0]);
	widen_children(widener, lvalue);
	splice_insert(widener->splices, lvalue->end, texts[1]);
}

/* Stores only the lanes that changed, since other work-items may be writing the rest. */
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

/* The assignment is made to a wide copy of the lvalue, which is then stored. */
static void widen_store(struct widener *widener, const struct syntax_node *node,
			const struct syntax_node *lvalue)
{
	const struct syntax_node *left = node->children[0];
	const char *text = widener->syntax->text.data;
	struct arena *arena = widener->arena;
	bool is_partial = node_unwrapped(left) != lvalue;
	const char *load = is_partial || node->kind == CXCursor_CompoundAssignOperator
				   ? copy_text(widener, lvalue, false)
				   : "";

	if (is_partial)
		load = must(arena_printf(arena, "%s%s cld_was = cld_v; ", load,
					 twin_of(lvalue, arena)));
	splice_replace(widener->splices, left->begin, lvalue->begin, declare_both(lvalue, arena));
	widen_children(widener, lvalue);
	splice_replace(widener->splices, lvalue->end, left->end,
		       arena_printf(arena, "); %s%s cld_r = (%.*scld_v%.*s", load,
				    twin_of(node, arena), (int)(lvalue->begin - left->begin),
				    text + left->begin, (int)(left->end - lvalue->end),
				    text + lvalue->end));
	widen_tree(widener, node->children[1]);
	splice_insert(widener->splices, node->end,
		      arena_printf(arena, "); %scld_r; })",
				   is_partial ? store_changed_lanes(widener, lvalue->lanes)
					      : copy_text(widener, lvalue, true)));
}

const struct syntax_node *node_without_swizzle(const struct syntax_node *node)
{
	while (node->child_count && !node_is_implicit(node) &&
	       (node->kind == CXCursor_ParenExpr ||
		(node->children[0]->lanes > 1 && (node->kind == CXCursor_UnexposedExpr ||
						  node->kind == CXCursor_ArraySubscriptExpr))))
		node = node->children[0];
	return node;
}

static bool is_narrow_lvalue(const struct syntax_node *node)
{
	return node_is_narrow(node) && !node->is_pointer && node_without_swizzle(node) == node &&
	       !node_is_implicit(node);
}

bool node_is_accessed(const struct syntax *syntax, const struct syntax_node *lvalue)
{
	const struct syntax_node *user = lvalue->parent;

	while (node_without_swizzle(user) == lvalue)
		user = user->parent;
	return user->kind != CXCursor_MemberRefExpr &&
	       !(user->kind == CXCursor_UnaryOperator && token_is(node_token(syntax, user), "&"));
}

bool widen_access(struct widener *widener, const struct syntax_node *node)
{
	bool is_assignment = node->kind == CXCursor_CompoundAssignOperator ||
			     token_is(node_token(widener->syntax, node), "=");

	if (is_assignment && is_narrow_lvalue(node_without_swizzle(node->children[0])))
		widen_store(widener, node, node_without_swizzle(node->children[0]));
	else if (is_narrow_lvalue(node) && node_is_accessed(widener->syntax, node))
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

bool widen_vector_access(struct widener *widener, const struct syntax_node *call)
{
	struct token name = node_token(widener->syntax, call);
	const struct syntax_node *pointer = node_unconverted(call->children[call->child_count - 1]);
	unsigned lanes = vector_access_lanes(name);

	if (!lanes || !node_is_narrow(pointer))
		return false;
	splice_token(widener->syntax, widener->splices, name,
		     call->leaf ? load_function(widener, space_of(pointer), lanes)
				: store_function(widener, lanes));
	splice_insert(widener->splices, call->children[1]->begin, "cld_s, ");
	widen_children(widener, call);
	return true;
}

/* A parameter that is passed by value is renamed, and a wide copy takes its name. */
void widen_arguments(struct widener *widener)
{
	const struct syntax_function *kernel = widener->syntax->kernel;

	for (size_t i = 0; i < kernel->parameter_count; i++) {
		const struct syntax_node *parameter = &kernel->parameters[i];
		struct token name = parameter_token(widener->syntax, parameter);
		const char *given = must(arena_printf(widener->arena, "cld_given%zu", i)),
			   *texts[2];

		if (parameter->is_pointer || !node_is_wide(parameter) || name.kind != TOKEN_NAME)
			continue;
		load_texts(widener, parameter, texts);
		splice_token(widener->syntax, widener->splices, name, given);
		splice_insert(widener->splices, widener->instrumenter.opening,
			      arena_printf(widener->arena, "%s %.*s = %s%s%s;\n",
					   twin_of(parameter, widener->arena), (int)name.length,
					   name.text, texts[0], given, texts[1]));
	}
}
