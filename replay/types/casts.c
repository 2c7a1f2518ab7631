#include "replay/types/casts.h"

#include "base/must.h"
#include "replay/types/layout.h"

/* How an expression, as a pointer or as a place, reaches the parameter's memory. */
enum reach {
	REACH_NONE,
	/* By the declared type, whose padding a store cannot fill with data. */
	REACH_DECLARED,
	REACH_FOREIGN,
};

struct search {
	json_t *declared;
	/* The variables and parameters that may point into the memory. */
	struct holder {
		CXCursor variable;
		enum reach reach;
	} * holders;
	size_t holder_count, additions;
	bool cast, reinterpreted, bytewise;
	/* The pointer went into an integer or into memory, where it cannot be followed. */
	bool is_lost;
	/* Any pointer to the declared type, or from an integer, is taken for it. */
	bool suspects_all;
	json_t *targets;
	struct arena arena;
};

struct children {
	struct search *search;
	size_t count;
	CXCursor first, last;
	enum reach first_reach, reach;
};

static enum reach reach_of(struct search *search, CXCursor cursor);

static bool is_pointer(CXCursor cursor)
{
	return canonical_type_of(cursor).kind == CXType_Pointer;
}

static bool points_to_bytes(CXCursor cursor)
{
	return is_pointer(cursor) &&
	       clang.Type_getSizeOf(clang.getPointeeType(canonical_type_of(cursor))) <= 1;
}

static bool is_cast(CXCursor cursor)
{
	return cursor.kind == CXCursor_CStyleCastExpr ||
	       (cursor.kind >= CXCursor_FirstCXXCast && cursor.kind <= CXCursor_LastCXXCast);
}

static bool is_operator(CXCursor cursor)
{
	return cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_BinaryOperator ||
	       cursor.kind == CXCursor_CompoundAssignOperator;
}

static struct holder *find_holder(const struct search *search, CXCursor variable)
{
	for (size_t i = 0; i < search->holder_count; i++)
		if (clang.equalCursors(search->holders[i].variable, variable))
			return &search->holders[i];
	return NULL;
}

/* False if that is no news. */
static bool add_holder(struct search *search, CXCursor variable, enum reach reach)
{
	struct holder *holder = find_holder(search, variable);

	if (holder && holder->reach >= reach)
		return false;
	if (!holder)
		holder = APPEND(&search->arena, search->holders, search->holder_count);
	*holder = (struct holder){variable, reach};
	search->additions++;
	return true;
}

static bool can_write_through(CXCursor pointer)
{
	return !clang.isConstQualifiedType(clang.getPointeeType(canonical_type_of(pointer)));
}

static void lose_pointer(struct search *search, CXCursor pointer, enum reach reach)
{
	search->is_lost = true;
	search->reinterpreted |= reach == REACH_FOREIGN && can_write_through(pointer);
}

static int visit_child(CXCursor cursor, CXCursor parent, void *context)
{
	struct children *children = context;
	enum reach reach = reach_of(children->search, cursor);

	if (reach && (is_operator(parent) || parent.kind == CXCursor_ArraySubscriptExpr))
		children->search->bytewise |= points_to_bytes(cursor);
	if (reach && parent.kind == CXCursor_InitListExpr && is_pointer(cursor))
		lose_pointer(children->search, cursor, reach);
	if (!children->count++) {
		children->first = cursor;
		children->first_reach = reach;
	}
	children->last = cursor;
	children->reach = MAX(children->reach, reach);
	return CXChildVisit_Continue;
}

static json_int_t size_of(const json_t *type)
{
	return json_integer_value(json_object_get(type, "size"));
}

/* As in `*(global int *)&p->flag`, which reaches what lies behind the member. */
static bool outgrows_member(const struct search *search, const json_t *member, const json_t *target)
{
	return !json_object_get(search->declared, "leaf") && size_of(target) > size_of(member);
}

/* Adding an offset in bytes takes a cast to char and one back, which together are harmless. */
static enum reach follow_cast(struct search *search, CXType from, CXType to, enum reach reach)
{
	json_t *source = layout_describe(from), *target = layout_describe(to);

	if (!json_equal(source, target)) {
		search->cast = true;
		if (json_equal(target, search->declared))
			reach = REACH_DECLARED;
		else if (!json_object_get(source, "leaf") ||
			 outgrows_member(search, source, target))
			reach = REACH_FOREIGN;
		if (size_of(target) > 1)
			json_array_append(search->targets, target);
	}
	json_decref(source);
	json_decref(target);
	return reach;
}

static enum reach reach_by_type(const struct search *search, CXCursor pointer)
{
	json_t *target = layout_describe(clang.getPointeeType(canonical_type_of(pointer)));
	bool is_declared = json_equal(target, search->declared);

	json_decref(target);
	return is_declared ? REACH_DECLARED : REACH_FOREIGN;
}

static enum reach follow_call(struct search *search, CXCursor call)
{
	CXCursor callee = clang.getCursorDefinition(clang.getCursorReferenced(call));
	int parameters = clang.Cursor_getNumArguments(callee);
	bool any = false;
	/* A function is its own holder, which tells that it has been looked through. */
	bool news =
		search->suspects_all && parameters >= 0 && add_holder(search, callee, REACH_NONE);

	for (int i = 0; i < clang.Cursor_getNumArguments(call); i++) {
		CXCursor argument = clang.Cursor_getArgument(call, (unsigned)i);
		enum reach reach = reach_of(search, argument);

		if (!reach)
			continue;
		any = true;
		if (i < parameters) {
			news |= add_holder(search, clang.Cursor_getArgument(callee, (unsigned)i),
					   reach);
			continue;
		}
		search->reinterpreted |= reach == REACH_FOREIGN && can_write_through(argument);
		search->bytewise |= points_to_bytes(argument);
	}
	if (news)
		reach_of(search, callee);
	return any && is_pointer(call) ? reach_by_type(search, call) : REACH_NONE;
}

/* Implicit conversions, the loading of a value and the choice of lanes are all unexposed. */
static enum reach follow_conversion(struct search *search, CXCursor cursor, CXCursor operand,
				    enum reach reach)
{
	CXType to = canonical_type_of(cursor), from = canonical_type_of(operand);

	if (from.kind == CXType_Pointer && to.kind == CXType_Pointer)
		return follow_cast(search, clang.getPointeeType(from), clang.getPointeeType(to),
				   reach);
	search->is_lost |= from.kind == CXType_Pointer && is_cast(cursor) && to.kind != CXType_Void;

	CXType whole = from.kind == CXType_Pointer ? clang.getPointeeType(from) : from;
	bool picks_lanes = whole.kind == CXType_ExtVector &&
			   clang.Type_getSizeOf(to) < clang.Type_getSizeOf(whole);
	return to.kind == CXType_Pointer || picks_lanes ? reach : REACH_NONE;
}

/* An operator that takes a place without loading it stores there, unless it takes its address. */
static enum reach follow_operator(struct search *search, CXCursor cursor,
				  const struct children *children)
{
	bool is_unary = cursor.kind == CXCursor_UnaryOperator;

	if (!is_pointer(cursor)) {
		search->reinterpreted |=
			children->first_reach == REACH_FOREIGN && !is_pointer(children->first);
		return is_unary && is_pointer(children->first) ? children->reach : REACH_NONE;
	}
	if (children->first.kind == CXCursor_DeclRefExpr)
		add_holder(search, clang.getCursorReferenced(children->first), children->reach);
	else if (!children->first_reach && is_pointer(children->first))
		lose_pointer(search, cursor, children->reach);
	return children->reach;
}

/* A later pass of a loop sees the pointers that an earlier one has set. */
static struct children visit_children(struct search *search, CXCursor cursor)
{
	bool is_loop = cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
		       cursor.kind == CXCursor_DoStmt;

	for (;;) {
		struct children children = {.search = search};
		size_t additions = search->additions;

		clang.visitChildren(cursor, visit_child, &children);
		if (!is_loop || additions == search->additions)
			return children;
	}
}

/* A member such as `int data[1]` is the old way to say that any number of items follow. */
static bool is_open_array(CXCursor cursor)
{
	CXType type = canonical_type_of(cursor);

	return cursor.kind == CXCursor_MemberRefExpr && type.kind == CXType_ConstantArray &&
	       clang.getNumElements(type) <= 1;
}

static bool is_made_from_integer(CXCursor cursor, CXCursor operand)
{
	return is_cast(cursor) && is_pointer(cursor) && !is_pointer(operand);
}

static enum reach follow(struct search *search, CXCursor cursor)
{
	if (cursor.kind == CXCursor_DeclRefExpr) {
		const struct holder *holder =
			find_holder(search, clang.getCursorReferenced(cursor));

		return holder ? holder->reach : REACH_NONE;
	}
	if (cursor.kind == CXCursor_CallExpr)
		return follow_call(search, cursor);

	struct children children = visit_children(search, cursor);
	if (search->suspects_all && is_made_from_integer(cursor, children.last))
		return reach_by_type(search, cursor);
	if (!children.reach)
		return REACH_NONE;
	if (cursor.kind == CXCursor_UnexposedExpr || is_cast(cursor))
		return follow_conversion(search, cursor, children.last, children.reach);
	if (is_operator(cursor))
		return follow_operator(search, cursor, &children);
	if (cursor.kind == CXCursor_VarDecl)
		add_holder(search, cursor, children.reach);
	return is_open_array(cursor) ? REACH_FOREIGN : children.reach;
}

static enum reach reach_of(struct search *search, CXCursor cursor)
{
	enum reach reach = follow(search, cursor);

	if (!reach && search->suspects_all && is_pointer(cursor) &&
	    reach_by_type(search, cursor) == REACH_DECLARED)
		return REACH_DECLARED;
	return reach;
}

/* For a pointer that was lost. */
static bool may_be_reinterpreted(CXCursor function, json_t *declared)
{
	struct search search = {
		.declared = declared, .suspects_all = true, .targets = must(json_array())};
	const struct type *type = layout_read(declared, &search.arena);

	if (type && type->has_padding)
		reach_of(&search, function);
	json_decref(search.targets);
	arena_free(&search.arena);
	return search.reinterpreted;
}

void casts_describe(CXCursor function, CXCursor parameter, json_t *description)
{
	struct search search = {.declared = json_object_get(description, "type"),
				.targets = must(json_array())};

	add_holder(&search, parameter, REACH_DECLARED);
	reach_of(&search, function);
	if (search.is_lost) {
		search.cast = search.bytewise = true;
		search.reinterpreted |= may_be_reinterpreted(function, search.declared);
	}
	json_object_set_new(description, "cast", json_boolean(search.cast));
	json_object_set_new(description, "reinterpreted", json_boolean(search.reinterpreted));
	json_object_set_new(description, "bytewise", json_boolean(search.bytewise));
	json_object_set_new(description, "cast_to", search.targets);
	arena_free(&search.arena);
}
