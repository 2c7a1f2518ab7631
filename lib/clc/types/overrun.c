#include "lib/clc/types/overrun.h"

#include <string.h>

#include "lib/clc/types/layout.h"

/* Returns -1 unless the expression is an integer constant. */
static long long constant_of(CXCursor expression)
{
	CXEvalResult result = clang.Cursor_Evaluate(expression);

	if (!result)
		return -1;

	long long value = clang.EvalResult_getKind(result) == CXEval_Int
				  ? clang.EvalResult_getAsLongLong(result)
				  : -1;
	clang.EvalResult_dispose(result);
	return value;
}

/* Before version 17, libclang does not tell which operator a cursor stands for. */
static bool second_token_is(CXCursor expression, const char *text)
{
	SCOPED_ARENA(arena);
	CXTranslationUnit tu = clang.Cursor_getTranslationUnit(expression);
	CXToken *tokens;
	unsigned count;

	clang.tokenize(tu, clang.getCursorExtent(expression), &tokens, &count);

	bool matches =
		count > 1 &&
		strcmp(libclang_text(clang.getTokenSpelling(tu, tokens[1]), &arena), text) == 0;
	clang.disposeTokens(tu, tokens, count);
	return matches;
}

struct loop_counter loop_counter_of(CXCursor statement, const struct loop_counter *outer)
{
	SCOPED_ARENA(arena);
	struct loop_counter counter = {.outer = outer};

	if (statement.kind != CXCursor_ForStmt)
		return counter;

	struct cursors parts = cursor_children(statement, &arena);
	if (parts.count != 4 || parts.items[1].kind != CXCursor_BinaryOperator ||
	    !second_token_is(parts.items[1], "<"))
		return counter;

	struct cursors operands = cursor_children(parts.items[1], &arena);
	CXCursor left = cursor_unwrapped(operands.items[0]);
	if (left.kind == CXCursor_DeclRefExpr) {
		counter.variable = clang.getCursorReferenced(left);
		counter.limit = constant_of(operands.items[1]);
	}
	return counter;
}

/* A number that the index stays below; 0 or less if none is known. */
static long long limit_of(CXCursor index, const struct loop_counter *counter)
{
	CXCursor plain = cursor_unwrapped(index);

	for (; counter && plain.kind == CXCursor_DeclRefExpr; counter = counter->outer)
		if (clang.equalCursors(counter->variable, clang.getCursorReferenced(plain)))
			return counter->limit;

	long long constant = constant_of(index);
	return constant < INT32_MAX ? constant + 1 : 0;
}

bool subscript_is_in_bounds(CXCursor subscript, const struct loop_counter *counters)
{
	SCOPED_ARENA(arena);
	struct cursors operands = cursor_children(subscript, &arena);

	if (operands.count != 2)
		return false;

	CXType base = canonical_type_of(cursor_unwrapped(operands.items[0]));
	long long limit = limit_of(operands.items[1], counters);
	return limit > 0 && limit <= (base.kind == CXType_Pointer ? 1 : clang.getNumElements(base));
}

static bool layout_contains(const json_t *whole, const json_t *part)
{
	const json_t *members = json_object_get(whole, "members");
	const json_t *element = json_object_get(whole, "element");

	if (json_equal(whole, part))
		return true;
	for (size_t i = 0; i < json_array_size(members); i++)
		if (layout_contains(json_object_get(json_array_get(members, i), "type"), part))
			return true;
	return element && layout_contains(element, part);
}

static bool lies_in_any(const json_t *layouts, const json_t *part)
{
	for (size_t i = 0; i < json_array_size(layouts); i++)
		if (layout_contains(json_array_get(layouts, i), part))
			return true;
	return false;
}

/* Whether a type is a struct within `layouts`, or an array of such structs. */
static bool is_struct_within(CXType type, const json_t *layouts)
{
	type = clang.getCanonicalType(type);
	if (type.kind == CXType_ConstantArray)
		return is_struct_within(clang.getElementType(type), layouts);
	if (type.kind != CXType_Record)
		return false;

	json_auto_t *layout = layout_describe(type);
	return lies_in_any(layouts, layout);
}

/* Sets the offset at `context` to -1 if the field begins there. */
static enum CXVisitorResult find_field_at(CXCursor field, void *context)
{
	long long *offset = context;

	if (clang.Cursor_getOffsetOfField(field) / 8 != *offset)
		return CXVisit_Continue;
	*offset = -1;
	return CXVisit_Break;
}

bool member_precedes_gap(CXCursor member, const json_t *layouts)
{
	CXCursor field = clang.getCursorReferenced(member);
	CXCursor record = clang.getCursorSemanticParent(field);

	if (field.kind != CXCursor_FieldDecl || record.kind == CXCursor_UnionDecl)
		return false;

	CXType type = canonical_type_of(record);
	long long end = clang.Cursor_getOffsetOfField(field) / 8 +
			clang.Type_getSizeOf(canonical_type_of(member));
	clang.Type_visitFields(type, find_field_at, &end);
	return end >= 0 && end < clang.Type_getSizeOf(type) && is_struct_within(type, layouts);
}

/* Sets the layouts at `context` to NULL if the field is a struct within them. */
static enum CXVisitorResult find_struct_field(CXCursor field, void *context)
{
	const json_t **layouts = context;

	if (!is_struct_within(canonical_type_of(field), *layouts))
		return CXVisit_Continue;
	*layouts = NULL;
	return CXVisit_Break;
}

bool overlays_struct(CXCursor expression, CXCursor operand, const json_t *layouts)
{
	CXType to = canonical_type_of(expression), from = canonical_type_of(operand);

	if (cursor_is_cast(expression) && to.kind == CXType_Pointer && from.kind == CXType_Pointer)
		return is_struct_within(clang.getPointeeType(from), layouts) &&
		       !is_struct_within(clang.getPointeeType(to), layouts);
	if (expression.kind != CXCursor_MemberRefExpr || is_struct_within(to, layouts))
		return false;

	CXCursor record = clang.getCursorSemanticParent(clang.getCursorReferenced(expression));
	if (record.kind != CXCursor_UnionDecl)
		return false;
	clang.Type_visitFields(canonical_type_of(record), find_struct_field, &layouts);
	return !layouts;
}
