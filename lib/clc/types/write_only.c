#include "lib/clc/types/write_only.h"

#include <string.h>

struct mentions {
	CXCursor parameter;
	size_t mentions, harmless;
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

static bool is_mention(const struct mentions *count, CXCursor cursor)
{
	return cursor.kind == CXCursor_DeclRefExpr &&
	       clang.equalCursors(clang.getCursorReferenced(cursor), count->parameter);
}

/* The parameter, perhaps cast or with an offset. */
static bool is_derived(const struct mentions *count, CXCursor cursor)
{
	while (cursor.kind && canonical_type_of(cursor).kind == CXType_Pointer &&
	       (cursor.kind == CXCursor_UnexposedExpr || cursor.kind == CXCursor_ParenExpr ||
		cursor.kind == CXCursor_CStyleCastExpr || cursor.kind == CXCursor_UnaryOperator ||
		cursor.kind == CXCursor_BinaryOperator))
		cursor = first_operand(cursor);
	return is_mention(count, cursor);
}

/* A place in its memory. The loading of a value is unexposed, and so is the choice of lanes. */
static bool is_lvalue(const struct mentions *count, CXCursor cursor)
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
		       is_derived(count, operand);

	bool picks_lanes =
		cursor.kind == CXCursor_UnexposedExpr && from.kind == CXType_ExtVector &&
		clang.Type_getSizeOf(canonical_type_of(cursor)) < clang.Type_getSizeOf(from);
	return (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_MemberRefExpr ||
		picks_lanes) &&
	       is_lvalue(count, operand);
}

static bool is_vstore(const struct mentions *count, CXCursor call)
{
	SCOPED_ARENA(arena);
	const char *name = libclang_text(clang.getCursorSpelling(call), &arena);

	return strncmp(name, "vstore", strlen("vstore")) == 0 &&
	       clang.Cursor_getNumArguments(call) == 3 &&
	       is_derived(count, clang.Cursor_getArgument(call, 2));
}

/* Of the binary operators, only plain assignment takes a place without loading it. */
static enum CXChildVisitResult count_mention(CXCursor cursor, CXCursor parent, void *context)
{
	struct mentions *count = context;

	count->mentions += is_mention(count, cursor);
	if (cursor.kind == CXCursor_BinaryOperator)
		count->harmless += is_lvalue(count, first_operand(cursor));
	else if (cursor.kind == CXCursor_CallExpr)
		count->harmless += is_vstore(count, cursor);
	else if (cursor.kind == CXCursor_CompoundAssignOperator)
		count->harmless += parent.kind == CXCursor_CompoundStmt &&
				   is_mention(count, first_operand(cursor));
	return CXChildVisit_Recurse;
}

bool parameter_is_write_only(CXCursor function, CXCursor parameter)
{
	struct mentions count = {.parameter = parameter};

	clang.visitChildren(function, count_mention, &count);
	return count.mentions == count.harmless;
}
