#include "lib/clc/types/write_only.h"

#include <string.h>

struct mentions {
	CXCursor parameter;
	/* How often the parameter is named, and how many of these only store or advance it. */
	size_t all, harmless;
};

static enum CXChildVisitResult keep_first_expression(CXCursor cursor, CXCursor parent,
						     void *context)
{
	CXCursor *first = context;

	(void)parent;
	if (!first->kind && clang.isExpression(cursor.kind))
		*first = cursor;
	return CXChildVisit_Continue;
}

static CXCursor first_operand(CXCursor cursor)
{
	CXCursor first = {0};

	clang.visitChildren(cursor, keep_first_expression, &first);
	return first;
}

static bool is_mention(const struct mentions *mentions, CXCursor cursor)
{
	return cursor.kind == CXCursor_DeclRefExpr &&
	       clang.equalCursors(clang.getCursorReferenced(cursor), mentions->parameter);
}

/* Whether the expression is the parameter, perhaps cast or with an offset. */
static bool is_derived(const struct mentions *mentions, CXCursor cursor)
{
	while (cursor.kind && canonical_type_of(cursor).kind == CXType_Pointer &&
	       (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
		cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_UnaryOperator ||
		cursor.kind == CXCursor_BinaryOperator))
		cursor = first_operand(cursor);
	return is_mention(mentions, cursor);
}

/*
 * Whether the expression is an lvalue in the parameter's memory. libclang leaves both a load and a
 * selection of lanes unexposed; only the selection is smaller than its operand.
 */
static bool is_lvalue(const struct mentions *mentions, CXCursor cursor)
{
	CXCursor operand = first_operand(cursor);

	if (!operand.kind)
		return false;

	CXType from = canonical_type_of(operand);
	if (from.kind == CXType_Pointer)
		return (cursor.kind == CXCursor_ArraySubscriptExpr ||
			cursor.kind == CXCursor_MemberRefExpr ||
			(cursor.kind == CXCursor_UnaryOperator &&
			 canonical_type_of(cursor).kind != CXType_Pointer)) &&
		       is_derived(mentions, operand);

	bool picks_lanes =
		cursor.kind == CXCursor_UnexposedExpr && from.kind == CXType_ExtVector &&
		clang.Type_getSizeOf(canonical_type_of(cursor)) < clang.Type_getSizeOf(from);
	return (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_MemberRefExpr ||
		picks_lanes) &&
	       is_lvalue(mentions, operand);
}

static bool is_vstore(const struct mentions *mentions, CXCursor call)
{
	SCOPED_ARENA(arena);
	const char *name = cursor_name(call, &arena);

	return strncmp(name, "vstore", strlen("vstore")) == 0 &&
	       clang.Cursor_getNumArguments(call) == 3 &&
	       is_derived(mentions, clang.Cursor_getArgument(call, 2));
}

/* Among the binary operators, only plain assignment takes an lvalue without loading it. */
static bool is_harmless(const struct mentions *mentions, CXCursor cursor, CXCursor parent)
{
	if (cursor.kind == CXCursor_BinaryOperator)
		return is_lvalue(mentions, first_operand(cursor));
	if (cursor.kind == CXCursor_CallExpr)
		return is_vstore(mentions, cursor);
	return cursor.kind == CXCursor_CompoundAssignOperator &&
	       parent.kind == CXCursor_CompoundStmt && is_mention(mentions, first_operand(cursor));
}

static enum CXChildVisitResult count_mention(CXCursor cursor, CXCursor parent, void *context)
{
	struct mentions *mentions = context;

	if (is_mention(mentions, cursor))
		mentions->all++;
	if (is_harmless(mentions, cursor, parent))
		mentions->harmless++;
	return CXChildVisit_Recurse;
}

bool parameter_is_write_only(CXCursor function, CXCursor parameter)
{
	struct mentions mentions = {.parameter = parameter};

	clang.visitChildren(function, count_mention, &mentions);
	return mentions.all == mentions.harmless;
}
