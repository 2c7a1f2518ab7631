#include "replay/types/casts.h"

#include "base/must.h"
#include "replay/types/layout.h"

struct search {
	/* The variables and parameters that may point into the memory. */
	CXCursor *holders;
	size_t holder_count;
	bool cast, reinterpreted;
	json_t *targets;
	struct arena arena;
};

struct children {
	struct search *search;
	size_t count;
	CXCursor first, last;
	bool any_leads;
};

static bool leads_into_memory(struct search *search, CXCursor cursor);

static bool is_holder(const struct search *search, CXCursor variable)
{
	for (size_t i = 0; i < search->holder_count; i++)
		if (clang.equalCursors(search->holders[i], variable))
			return true;
	return false;
}

/* False if it was one already. */
static bool add_holder(struct search *search, CXCursor variable)
{
	if (is_holder(search, variable))
		return false;
	search->holders = must(
		arena_grow(&search->arena, search->holders, search->holder_count, sizeof variable));
	search->holders[search->holder_count++] = variable;
	return true;
}

static int visit_child(CXCursor cursor, CXCursor parent, void *context)
{
	struct children *children = context;

	(void)parent;
	if (!children->count++)
		children->first = cursor;
	children->last = cursor;
	children->any_leads |= leads_into_memory(children->search, cursor);
	return CXChildVisit_Continue;
}

static void note_cast(struct search *search, CXType from, CXType to)
{
	json_t *source = layout_describe(from), *target = layout_describe(to);

	if (!json_equal(source, target)) {
		search->cast = true;
		search->reinterpreted |=
			!json_object_get(source, "leaf") && !clang.isConstQualifiedType(to);
		if (json_integer_value(json_object_get(target, "size")) > 1)
			json_array_append(search->targets, target);
	}
	json_decref(source);
	json_decref(target);
}

static bool follow_call(struct search *search, CXCursor call)
{
	CXCursor callee = clang.getCursorDefinition(clang.getCursorReferenced(call));
	int parameters = clang.Cursor_getNumArguments(callee);
	bool any = false, news = false;

	for (int i = 0; i < clang.Cursor_getNumArguments(call); i++) {
		if (!leads_into_memory(search, clang.Cursor_getArgument(call, (unsigned)i)))
			continue;
		any = true;
		if (i < parameters)
			news |= add_holder(search, clang.Cursor_getArgument(callee, (unsigned)i));
	}
	if (news)
		leads_into_memory(search, callee);
	return any && canonical_type_of(call).kind == CXType_Pointer;
}

/* Implicit conversions, the loading of a value among them, are unexposed expressions. */
static bool follow_conversion(struct search *search, CXCursor cursor, CXCursor operand)
{
	CXType to = canonical_type_of(cursor), from = canonical_type_of(operand);

	if (from.kind == CXType_Pointer && to.kind == CXType_Pointer)
		note_cast(search, clang.getPointeeType(from), clang.getPointeeType(to));
	else if (from.kind == CXType_Pointer && cursor.kind == CXCursor_CStyleCastExpr)
		search->cast = true;
	return to.kind == CXType_Pointer;
}

/* Whether an expression is a pointer into the memory, or a place in it. */
static bool leads_into_memory(struct search *search, CXCursor cursor)
{
	struct children children = {.search = search};

	if (cursor.kind == CXCursor_DeclRefExpr)
		return is_holder(search, clang.getCursorReferenced(cursor));
	if (cursor.kind == CXCursor_CallExpr)
		return follow_call(search, cursor);
	clang.visitChildren(cursor, visit_child, &children);
	if (!children.any_leads)
		return false;
	if (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_CStyleCastExpr)
		return follow_conversion(search, cursor, children.last);
	if (cursor.kind == CXCursor_VarDecl)
		add_holder(search, cursor);
	/* Only an assignment has a variable as its operand without loading it. */
	if (cursor.kind == CXCursor_BinaryOperator && children.first.kind == CXCursor_DeclRefExpr &&
	    canonical_type_of(cursor).kind == CXType_Pointer)
		add_holder(search, clang.getCursorReferenced(children.first));
	return true;
}

void casts_describe(CXCursor function, CXCursor parameter, json_t *description)
{
	struct search search = {.targets = must(json_array())};

	add_holder(&search, parameter);
	leads_into_memory(&search, function);
	json_object_set_new(description, "cast", json_boolean(search.cast));
	json_object_set_new(description, "reinterpreted", json_boolean(search.reinterpreted));
	json_object_set_new(description, "cast_to", search.targets);
	arena_free(&search.arena);
}
