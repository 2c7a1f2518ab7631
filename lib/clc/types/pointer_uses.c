#include "lib/clc/types/pointer_uses.h"

#include "lib/clc/lexer.h"
#include "lib/clc/types/layout.h"
#include "lib/clc/types/number_kinds.h"
#include "lib/clc/types/overrun.h"
#include "lib/util/util.h"

/*
 * How an expression, as a pointer or as an lvalue, reaches the parameter's memory. Each value is
 * less safe than the one before.
 */
enum reach {
	REACH_NONE,
	/* By the declared type, whose padding a store cannot fill with data. */
	REACH_DECLARED,
	/* At a member that a gap follows. Only may_overrun_struct() finds this and the next. */
	REACH_BEFORE_GAP,
	/* At an unknown distance from such a member, or through another type over its struct. */
	REACH_PAST_MEMBER,
	/* By a cast of a pointer to one number, which is taken to stay within that member. */
	REACH_RECAST,
	/* As any other type. */
	REACH_FOREIGN,
};

struct search {
	/* The layout of the type that the parameter is declared to point to. */
	json_t *declared;
	const struct provenance *provenance;
	/* The variables and parameters that may point into the memory. */
	struct alias {
		CXCursor variable;
		enum reach reach;
	} * aliases;
	size_t alias_count, additions;
	bool cast, reinterpreted, bytewise;
	/*
	 * The kinds of number that are stored, and the kinds to which pointers with REACH_RECAST
	 * pointed.
	 */
	unsigned stored, recast;
	/* Floats of an argument may be stored unchanged. */
	bool copies;
	/* A store may put one kind of number where a struct has another. */
	bool stores_wrong_kind;
	/* A pointer to another type is loaded from the memory. */
	bool loads_foreign_pointer;
	/* Any pointer may be loaded, alone or within a struct. */
	bool loads_pointers;
	/* The pointer went into an integer or into memory, where it cannot be followed. */
	bool has_escaped;
	/*
	 * Set for a second pass after an escape. Any pointer to the declared type, or made from an
	 * integer, is then taken for the parameter.
	 */
	bool assumes_aliasing;
	/* Whether there is any store, and one with REACH_PAST_MEMBER. */
	bool stores, stores_past_member;
	/* The layouts of the structs with padding that are stored whole. */
	json_t *stored_structs;
	/* If set, the members of these layouts are followed instead of a parameter. */
	const json_t *followed_structs;
	/* The counters of the loops around the expression that is being followed. */
	const struct loop_counter *counters;
	/* The layouts that the pointer is cast to. */
	json_t *targets;
	struct arena arena;
};

struct operands {
	CXCursor first, last;
	/* The reach of the first operand, and the highest of all. */
	enum reach first_reach, reach;
};

static enum reach reach_of(struct search *search, CXCursor cursor);

static json_int_t size_of(const json_t *type)
{
	return json_integer_value(json_object_get(type, "size"));
}

static bool is_pointer(CXCursor cursor)
{
	return canonical_type_of(cursor).kind == CXType_Pointer;
}

static bool points_to_bytes(CXCursor cursor)
{
	return is_pointer(cursor) &&
	       clang.Type_getSizeOf(clang.getPointeeType(canonical_type_of(cursor))) <= 1;
}

static struct alias *find_alias(const struct search *search, CXCursor variable)
{
	for (size_t i = 0; i < search->alias_count; i++)
		if (clang.equalCursors(search->aliases[i].variable, variable))
			return &search->aliases[i];
	return NULL;
}

/* Returns false if the variable was already known with at least that reach. */
static bool add_alias(struct search *search, CXCursor variable, enum reach reach)
{
	struct alias *alias = find_alias(search, variable);

	if (alias && alias->reach >= reach)
		return false;
	if (!alias)
		alias = APPEND(&search->arena, search->aliases, search->alias_count);
	*alias = (struct alias){variable, reach};
	search->additions++;
	return true;
}

static bool can_write_through(CXCursor pointer)
{
	return !clang.isConstQualifiedType(clang.getPointeeType(canonical_type_of(pointer)));
}

static void note_stored_struct(struct search *search, CXType type)
{
	SCOPED_ARENA(arena);

	if (search->followed_structs || clang.getCanonicalType(type).kind != CXType_Record)
		return;

	json_auto_t *layout = layout_describe(type);
	const struct type *read = layout_read(layout, &arena);
	if (!read || read->has_padding)
		json_array_append(search->stored_structs, layout);
}

/* The kinds of number that belong where a store goes. */
static unsigned fitting_kinds(const struct search *search, CXType target_type, enum reach reach)
{
	/* Memory that is declared as bytes has only the members that a cast gives it. */
	if (reach < REACH_RECAST || size_of(search->declared) <= 1)
		return layout_kinds(target_type);
	return reach == REACH_RECAST && is_one_kind(search->recast) ? search->recast : 0;
}

static void note_store(struct search *search, CXCursor store, CXType target_type, enum reach reach)
{
	unsigned found = provenance_of_store(search->provenance, store, target_type);
	unsigned kinds = found & ~(unsigned)KIND_COPIED;
	unsigned fitting = fitting_kinds(search, target_type, reach);

	search->reinterpreted |= reach == REACH_FOREIGN;
	search->stores = true;
	note_stored_struct(search, target_type);
	search->stores_past_member |= reach == REACH_PAST_MEMBER;
	search->stored |= kinds;
	search->copies |= (found & KIND_COPIED) != 0;
	search->stores_wrong_kind |= (kinds & ~fitting) != 0;
}

static void note_store_through(struct search *search, CXCursor store, CXCursor pointer,
			       enum reach reach)
{
	if (is_pointer(pointer) && can_write_through(pointer))
		note_store(search, store, clang.getPointeeType(canonical_type_of(pointer)), reach);
}

static void note_escape(struct search *search, CXCursor pointer, enum reach reach)
{
	search->has_escaped = true;
	if (reach >= REACH_RECAST)
		note_store_through(search, pointer, pointer, reach);
}

static enum reach follow_operand(struct search *search, CXCursor cursor, CXCursor parent)
{
	enum reach reach = reach_of(search, cursor);

	if (reach && (cursor_is_operator(parent) || parent.kind == CXCursor_ArraySubscriptExpr))
		search->bytewise |= points_to_bytes(cursor);
	if (reach && parent.kind == CXCursor_InitListExpr && is_pointer(cursor))
		note_escape(search, cursor, reach);
	return reach;
}

/* Whether a cast reaches beyond a member, as `*(global int *)&p->flag` does. */
static bool outgrows_member(const struct search *search, const json_t *member, const json_t *target)
{
	return !json_object_get(search->declared, "leaf") && size_of(target) > size_of(member);
}

/* The reach after an offset of unknown size. */
static enum reach after_unknown_offset(enum reach reach)
{
	return reach == REACH_BEFORE_GAP ? REACH_PAST_MEMBER : reach;
}

/* Adding an offset in bytes takes a cast to char and one back, which together are harmless. */
static enum reach follow_cast(struct search *search, CXType from, CXType to, enum reach reach)
{
	json_t *source = layout_describe(from), *target = layout_describe(to);

	if (search->followed_structs) {
		if (size_of(target) > size_of(source))
			reach = after_unknown_offset(reach);
	} else if (!json_equal(source, target)) {
		search->cast = true;
		if (json_equal(target, search->declared))
			reach = REACH_DECLARED;
		else if (!json_object_get(source, "leaf") ||
			 outgrows_member(search, source, target))
			reach = REACH_FOREIGN;
		else
			reach = MAX(reach, REACH_RECAST);
		if (reach == REACH_RECAST)
			search->recast |= layout_kinds(from);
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

static bool is_vstore(CXCursor call)
{
	SCOPED_ARENA(arena);

	return token_begins_with(token_of(cursor_name(call, &arena)), "vstore");
}

static enum reach follow_call(struct search *search, CXCursor call)
{
	CXCursor callee = clang.getCursorDefinition(clang.getCursorReferenced(call));
	int parameters = clang.Cursor_getNumArguments(callee);
	bool any = false;
	bool visits_all = search->assumes_aliasing || search->followed_structs;
	/* The function itself goes into the list of aliases, to mark it as visited. */
	bool has_new_alias = visits_all && parameters >= 0 && add_alias(search, callee, REACH_NONE);

	for (int i = 0; i < clang.Cursor_getNumArguments(call); i++) {
		CXCursor argument = clang.Cursor_getArgument(call, (unsigned)i);
		enum reach reach = reach_of(search, argument);

		if (!reach)
			continue;
		any = true;
		/* In C++, a struct is assigned by a call. */
		note_stored_struct(search, canonical_type_of(argument));
		if (i < parameters) {
			has_new_alias |= add_alias(
				search, clang.Cursor_getArgument(callee, (unsigned)i), reach);
			continue;
		}
		note_store_through(search, call, argument,
				   is_vstore(call) ? after_unknown_offset(reach) : reach);
		search->bytewise |= points_to_bytes(argument);
	}
	if (has_new_alias)
		reach_of(search, callee);
	if (!any || !is_pointer(call))
		return REACH_NONE;
	return search->followed_structs ? REACH_PAST_MEMBER : reach_by_type(search, call);
}

static bool may_be_lvalue(CXCursor cursor)
{
	return cursor.kind == CXCursor_MemberRefExpr ||
	       cursor.kind == CXCursor_ArraySubscriptExpr || cursor.kind == CXCursor_ParenExpr;
}

/*
 * For casts, and for what libclang leaves unexposed: implicit conversions, loads and the selection
 * of lanes.
 */
static enum reach follow_conversion(struct search *search, CXCursor cursor, CXCursor operand,
				    enum reach reach)
{
	CXType to = canonical_type_of(cursor), from = canonical_type_of(operand);

	search->loads_pointers |= from.kind == CXType_Record ||
				  (from.kind == CXType_Pointer && may_be_lvalue(operand));
	if (from.kind == CXType_Pointer && to.kind == CXType_Pointer) {
		search->loads_foreign_pointer |= operand.kind == CXCursor_MemberRefExpr &&
						 reach_by_type(search, operand) != REACH_DECLARED;
		return follow_cast(search, clang.getPointeeType(from), clang.getPointeeType(to),
				   reach);
	}
	search->has_escaped |=
		from.kind == CXType_Pointer && cursor_is_cast(cursor) && to.kind != CXType_Void;
	return to.kind == CXType_Pointer || cursor_picks_lanes(cursor, operand) ? reach
										: REACH_NONE;
}

/* An operator that takes an lvalue without loading it stores there, unless it takes the address. */
static enum reach follow_operator(struct search *search, CXCursor cursor,
				  const struct operands *operands)
{
	CXType first = canonical_type_of(operands->first);

	if (!is_pointer(cursor)) {
		if (first.kind != CXType_Pointer && operands->first_reach)
			note_store(search, cursor, first, operands->first_reach);

		/* Of the unary operators that take a pointer, the type tells `*` from `!`. */
		bool is_dereference = cursor.kind == CXCursor_UnaryOperator &&
				      first.kind == CXType_Pointer &&
				      layout_kinds(clang.getPointeeType(first)) ==
					      layout_kinds(canonical_type_of(cursor));
		return is_dereference ? operands->reach : REACH_NONE;
	}

	/* Taking an address or assigning leaves a pointer where it is; other operators move it. */
	bool keeps_address = cursor.kind == CXCursor_UnaryOperator
				     ? !is_pointer(operands->first)
				     : is_pointer(operands->first) && is_pointer(operands->last);
	enum reach reach = keeps_address ? operands->reach : after_unknown_offset(operands->reach);
	if (operands->first.kind == CXCursor_DeclRefExpr)
		add_alias(search, clang.getCursorReferenced(operands->first), reach);
	else if (!operands->first_reach && is_pointer(operands->first))
		note_escape(search, cursor, reach);
	return reach;
}

/*
 * A loop is followed until no alias is added, since a later iteration sees the pointers that an
 * earlier one has set.
 */
static struct operands follow_operands(struct search *search, CXCursor cursor)
{
	SCOPED_ARENA(arena);
	struct cursors cursors = cursor_children(cursor, &arena);
	struct loop_counter counter = loop_counter_of(cursor, search->counters);
	bool is_loop = cursor.kind == CXCursor_ForStmt || cursor.kind == CXCursor_WhileStmt ||
		       cursor.kind == CXCursor_DoStmt;
	struct operands operands;
	size_t additions;

	if (counter.variable.kind)
		search->counters = &counter;
	do {
		operands = (struct operands){0};
		additions = search->additions;
		for (size_t i = 0; i < cursors.count; i++) {
			enum reach reach = follow_operand(search, cursors.items[i], cursor);

			if (!i) {
				operands.first = cursors.items[i];
				operands.first_reach = reach;
			}
			operands.last = cursors.items[i];
			operands.reach = MAX(operands.reach, reach);
		}
	} while (is_loop && additions != search->additions);
	search->counters = counter.outer;
	return operands;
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
	return cursor_is_cast(cursor) && is_pointer(cursor) && !is_pointer(operand);
}

/* `whole` is the reach of the struct that has the member. */
static enum reach follow_member(const struct search *search, CXCursor member, enum reach whole)
{
	if (whole == REACH_PAST_MEMBER)
		return whole;
	if (!is_pointer(member) && member_precedes_gap(member, search->followed_structs))
		return REACH_BEFORE_GAP;
	return REACH_NONE;
}

static enum reach follow_expression(struct search *search, CXCursor cursor)
{
	if (cursor.kind == CXCursor_DeclRefExpr) {
		const struct alias *alias = find_alias(search, clang.getCursorReferenced(cursor));

		return alias ? alias->reach : REACH_NONE;
	}
	if (cursor.kind == CXCursor_CallExpr)
		return follow_call(search, cursor);

	struct operands operands = follow_operands(search, cursor);
	if (search->assumes_aliasing && is_made_from_integer(cursor, operands.last))
		return reach_by_type(search, cursor);
	if (search->followed_structs &&
	    overlays_struct(cursor, operands.last, search->followed_structs))
		return REACH_PAST_MEMBER;
	if (search->followed_structs && cursor.kind == CXCursor_MemberRefExpr)
		return follow_member(search, cursor, operands.reach);
	if (!operands.reach)
		return REACH_NONE;
	if (cursor.kind == CXCursor_UnexposedExpr || cursor_is_cast(cursor))
		return follow_conversion(search, cursor, operands.last, operands.reach);
	if (cursor_is_operator(cursor))
		return follow_operator(search, cursor, &operands);
	if (cursor.kind == CXCursor_VarDecl)
		add_alias(search, cursor, operands.reach);
	if (is_open_array(cursor))
		return REACH_FOREIGN;
	if (cursor.kind == CXCursor_ArraySubscriptExpr && operands.reach == REACH_BEFORE_GAP &&
	    !subscript_is_in_bounds(cursor, search->counters))
		return REACH_PAST_MEMBER;
	return operands.reach;
}

static enum reach reach_of(struct search *search, CXCursor cursor)
{
	enum reach reach = follow_expression(search, cursor);

	if (!reach && search->assumes_aliasing && is_pointer(cursor) &&
	    reach_by_type(search, cursor) == REACH_DECLARED)
		return REACH_DECLARED;
	return reach;
}

/*
 * Whether a store may run past a member of any struct of these layouts. The struct need not be in
 * the parameter's memory, since a copy of the whole struct takes its gaps there.
 */
static bool may_overrun_struct(CXCursor function, const json_t *layouts,
			       const struct provenance *provenance)
{
	struct search search = {.provenance = provenance, .followed_structs = layouts};

	reach_of(&search, function);
	arena_free(&search.arena);
	return search.stores_past_member;
}

void pointer_uses_describe(CXCursor function, CXCursor parameter,
			   const struct provenance *provenance, json_t *description)
{
	struct search search = {json_object_get(description, "type"), provenance,
				.stored_structs = must(json_array()),
				.targets = must(json_array())};

	add_alias(&search, parameter, REACH_DECLARED);
	reach_of(&search, function);
	json_object_set_new(description, "cast_to", json_copy(search.targets));
	if (search.has_escaped) {
		search.cast = search.bytewise = search.assumes_aliasing = true;
		reach_of(&search, function);
	}
	json_object_update_new(
		description,
		json_pack("{sb sb sb sb sb sb sb si}", "cast", search.cast, "reinterpreted",
			  search.reinterpreted, "bytewise", search.bytewise, "stores_wrong_kind",
			  search.stores_wrong_kind, "loads_foreign_pointer",
			  search.loads_foreign_pointer, "loads_pointers", search.loads_pointers,
			  "copies", search.copies, "stored", search.stored));

	bool stores_structs = json_array_size(search.stored_structs) > 0;
	bool may_overrun = stores_structs
				   ? may_overrun_struct(function, search.stored_structs, provenance)
				   : search.stores;
	json_object_update_new(description, json_pack("{sb sb}", "stores_structs", stores_structs,
						      "may_overrun", may_overrun));
	json_decref(search.stored_structs);
	json_decref(search.targets);
	arena_free(&search.arena);
}
