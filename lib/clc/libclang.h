/*
 * libclang, loaded at run time. The types and constants come from Clang's own header; the functions
 * are called through the table `clang`, as clang.getCursorType() for clang_getCursorType().
 *
 * The library is not linked, since it must stay out of any process that loads an OpenCL runtime
 * with another LLVM. It may also be of another version than the header. So use only what libclang
 * 11 has, and no constant whose value has changed since.
 */
#pragma once

#include <stdbool.h>

#include <clang-c/Index.h>

#include "lib/base/arena.h"

/* These have other values in libclang 22 than in 13. */
#pragma GCC poison CXCursor_TranslationUnit CXCursor_LastExpr CXCursor_LastStmt
#pragma GCC poison CXCursor_LastExtraDecl CXType_LastBuiltin

/* What clang_getAddressSpace() returns for OpenCL C. The header has no names for these. */
enum {
	CLANG_GLOBAL = 1,
	CLANG_LOCAL = 2,
	CLANG_CONSTANT = 3,
	CLANG_GENERIC = 5,
};

#define LIBCLANG_FUNCTIONS(X) \
	X(createIndex) \
	X(parseTranslationUnit) \
	X(getTranslationUnitCursor) \
	X(getNumDiagnostics) \
	X(getDiagnostic) \
	X(getDiagnosticSeverity) \
	X(getDiagnosticLocation) \
	X(getDiagnosticSpelling) \
	X(getCString) \
	X(disposeString) \
	X(getFile) \
	X(getExpansionLocation) \
	X(getFileLocation) \
	X(getFileContents) \
	X(getRange) \
	X(tokenize) \
	X(disposeTokens) \
	X(getTokenLocation) \
	X(getTokenSpelling) \
	X(getCursorLocation) \
	X(getCursorExtent) \
	X(getRangeStart) \
	X(getRangeEnd) \
	X(visitChildren) \
	X(equalCursors) \
	X(hashCursor) \
	X(equalLocations) \
	X(getFileName) \
	X(isCursorDefinition) \
	X(isInvalidDeclaration) \
	X(isExpression) \
	X(isStatement) \
	X(Cursor_Evaluate) \
	X(EvalResult_dispose) \
	X(EvalResult_getKind) \
	X(EvalResult_getAsLongLong) \
	X(EvalResult_getAsDouble) \
	X(getCursorDefinition) \
	X(getCursorReferenced) \
	X(getCursorSemanticParent) \
	X(Cursor_getTranslationUnit) \
	X(getCursorSpelling) \
	X(getCursorType) \
	X(getCursorResultType) \
	X(Cursor_getNumArguments) \
	X(Cursor_getArgument) \
	X(Cursor_getStorageClass) \
	X(Cursor_isBitField) \
	X(Cursor_getOffsetOfField) \
	X(getTypeSpelling) \
	X(getCanonicalType) \
	X(getPointeeType) \
	X(getElementType) \
	X(getNumElements) \
	X(getTypeDeclaration) \
	X(getEnumDeclIntegerType) \
	X(getAddressSpace) \
	X(isConstQualifiedType) \
	X(Type_getSizeOf) \
	X(Type_getValueType) \
	X(Type_visitFields)

#define AS_LIBCLANG_SLOT(name) __typeof__(clang_##name) *(name);
extern struct libclang {
	LIBCLANG_FUNCTIONS(AS_LIBCLANG_SLOT)
} clang;

/*
 * Fills in `clang` from $CLDIVERGE_LIBCLANG, or from the newest version that can be found. Only
 * parse.c calls this, in its child process.
 */
bool libclang_load(void);
/* Copies the string into the arena, and disposes of the original. */
const char *libclang_text(CXString string, struct arena *arena);

struct cursors {
	CXCursor *items;
	size_t count;
	/* Holds the items. */
	struct arena *arena;
};

struct cursors cursor_children(CXCursor cursor, struct arena *arena);
/* The expression without parentheses and implicit conversions. */
CXCursor cursor_unwrapped(CXCursor cursor);

static inline const char *cursor_name(CXCursor cursor, struct arena *arena)
{
	return libclang_text(clang.getCursorSpelling(cursor), arena);
}

static inline CXSourceLocation cursor_start(CXCursor cursor)
{
	return clang.getRangeStart(clang.getCursorExtent(cursor));
}

static inline CXSourceLocation cursor_end(CXCursor cursor)
{
	return clang.getRangeEnd(clang.getCursorExtent(cursor));
}

static inline bool is_array_type(CXType type)
{
	return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray;
}

static inline CXType canonical_type_of(CXCursor cursor)
{
	return clang.getCanonicalType(clang.getCursorType(cursor));
}

static inline bool cursor_is_cast(CXCursor cursor)
{
	return cursor.kind == CXCursor_CStyleCastExpr ||
	       (cursor.kind >= CXCursor_CXXStaticCastExpr &&
		cursor.kind <= CXCursor_CXXFunctionalCastExpr);
}

static inline bool cursor_is_operator(CXCursor cursor)
{
	return cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_BinaryOperator ||
	       cursor.kind == CXCursor_CompoundAssignOperator;
}

static inline bool cursors_start_together(CXCursor a, CXCursor b)
{
	return clang.equalLocations(cursor_start(a), cursor_start(b));
}

/*
 * Whether an unexposed expression selects lanes of its operand, which is a vector or a pointer to
 * one. A conversion has the same extent as its operand, and a selection is longer. But inside a
 * macro all expressions seem to end together, so there only a smaller number of lanes shows a
 * selection.
 */
static inline bool cursor_picks_lanes(CXCursor cursor, CXCursor operand)
{
	CXType to = canonical_type_of(cursor), from = canonical_type_of(operand);
	CXType whole = from.kind == CXType_Pointer ? clang.getPointeeType(from) : from;

	if (whole.kind != CXType_ExtVector || to.kind == CXType_Pointer ||
	    !cursors_start_together(cursor, operand))
		return false;
	return to.kind != CXType_ExtVector ||
	       clang.getNumElements(to) < clang.getNumElements(whole) ||
	       !clang.equalLocations(cursor_end(cursor), cursor_end(operand));
}
