/*
 * The part of libclang's stable C interface that is used. It is declared here and loaded at run
 * time, so that cldiverge builds without Clang's headers and works with whichever version is there.
 */
#pragma once

#include <stdbool.h>

#include "lib/base/arena.h"

typedef struct {
	const void *data;
	unsigned flags;
} CXString;

typedef struct {
	int kind, extra;
	const void *data[3];
} CXCursor;

typedef struct {
	int kind;
	void *data[2];
} CXType;

typedef struct {
	const void *pointers[2];
	unsigned number;
} CXSourceLocation;

typedef struct {
	const void *pointers[2];
	unsigned begin, end;
} CXSourceRange;

typedef struct {
	unsigned numbers[4];
	void *pointer;
} CXToken;

struct CXUnsavedFile {
	const char *name, *contents;
	unsigned long length;
};

enum {
	CXCursor_UnionDecl = 3,
	CXCursor_EnumConstantDecl = 7,
	CXCursor_FunctionDecl = 8,
	CXCursor_VarDecl = 9,
	CXCursor_ParmDecl = 10,
	CXCursor_TypeRef = 43,
	CXCursor_UnexposedExpr = 100,
	CXCursor_DeclRefExpr = 101,
	CXCursor_MemberRefExpr = 102,
	CXCursor_CallExpr = 103,
	CXCursor_IntegerLiteral = 106,
	CXCursor_FloatingLiteral = 107,
	CXCursor_ParenExpr = 111,
	CXCursor_UnaryOperator = 112,
	CXCursor_ArraySubscriptExpr = 113,
	CXCursor_BinaryOperator = 114,
	CXCursor_CompoundAssignOperator = 115,
	CXCursor_ConditionalOperator = 116,
	CXCursor_CStyleCastExpr = 117,
	CXCursor_CompoundLiteralExpr = 118,
	CXCursor_InitListExpr = 119,
	CXCursor_StmtExpr = 121,
	/* From static_cast to a cast that is written like a call. */
	CXCursor_FirstCXXCast = 124,
	CXCursor_LastCXXCast = 128,
	/* sizeof and its kin. */
	CXCursor_UnaryExpr = 136,
	CXCursor_FirstStmt = 200,
	CXCursor_CompoundStmt = 202,
	CXCursor_CaseStmt = 203,
	CXCursor_DefaultStmt = 204,
	CXCursor_IfStmt = 205,
	CXCursor_SwitchStmt = 206,
	CXCursor_WhileStmt = 207,
	CXCursor_DoStmt = 208,
	CXCursor_ForStmt = 209,
	CXCursor_GotoStmt = 210,
	CXCursor_ContinueStmt = 212,
	CXCursor_BreakStmt = 213,
	CXCursor_ReturnStmt = 214,
	CXCursor_AsmStmt = 215,
	CXCursor_DeclStmt = 231,
	CXCursor_AnnotateAttr = 406,
};

enum {
	CXType_Invalid = 0,
	CXType_Void = 2,
	CXType_Bool = 3,
	CXType_ULongLong = 11,
	CXType_Char_S = 13,
	CXType_LongLong = 19,
	CXType_Float = 21,
	CXType_Double = 22,
	CXType_Half = 31,
	CXType_Float16 = 32,
	CXType_Pointer = 101,
	CXType_Record = 105,
	CXType_Enum = 106,
	CXType_ConstantArray = 112,
	CXType_Vector = 113,
	CXType_IncompleteArray = 114,
	CXType_OCLSampler = 157,
	CXType_ExtVector = 176,
	CXType_Atomic = 177,
};

enum {
	CXChildVisit_Continue = 1,
	CXChildVisit_Recurse = 2,
	CXVisit_Continue = 1,
	CXDiagnostic_Error = 3,
	CXDiagnostic_Fatal = 4,
	CX_SC_Static = 3,
	CXEval_Int = 1,
	CXEval_Float = 2,
};

/* What clang_getAddressSpace() answers. */
enum {
	CLANG_GLOBAL = 1,
	CLANG_LOCAL = 2,
	CLANG_CONSTANT = 3,
	CLANG_GENERIC = 5,
};

typedef int CXCursorVisitor(CXCursor cursor, CXCursor parent, void *context);
typedef int CXFieldVisitor(CXCursor field, void *context);

#define LIBCLANG_FUNCTIONS(X) \
	X(void *, createIndex, int, int) \
	X(void *, parseTranslationUnit, void *, const char *, const char *const *, int, \
	  struct CXUnsavedFile *, unsigned, unsigned) \
	X(CXCursor, getTranslationUnitCursor, void *) \
	X(unsigned, getNumDiagnostics, void *) \
	X(void *, getDiagnostic, void *, unsigned) \
	X(int, getDiagnosticSeverity, void *) \
	X(CXSourceLocation, getDiagnosticLocation, void *) \
	X(CXString, getDiagnosticSpelling, void *) \
	X(const char *, getCString, CXString) \
	X(void, disposeString, CXString) \
	X(void *, getFile, void *, const char *) \
	X(void, getExpansionLocation, CXSourceLocation, void **, unsigned *, unsigned *, \
	  unsigned *) \
	X(void, getFileLocation, CXSourceLocation, void **, unsigned *, unsigned *, unsigned *) \
	X(const char *, getFileContents, void *, void *, size_t *) \
	X(CXSourceRange, getRange, CXSourceLocation, CXSourceLocation) \
	X(void, tokenize, void *, CXSourceRange, CXToken **, unsigned *) \
	X(void, disposeTokens, void *, CXToken *, unsigned) \
	X(CXSourceLocation, getTokenLocation, void *, CXToken) \
	X(CXString, getTokenSpelling, void *, CXToken) \
	X(CXSourceLocation, getCursorLocation, CXCursor) \
	X(CXSourceRange, getCursorExtent, CXCursor) \
	X(CXSourceLocation, getRangeStart, CXSourceRange) \
	X(CXSourceLocation, getRangeEnd, CXSourceRange) \
	X(unsigned, visitChildren, CXCursor, CXCursorVisitor *, void *) \
	X(unsigned, equalCursors, CXCursor, CXCursor) \
	X(unsigned, hashCursor, CXCursor) \
	X(unsigned, equalLocations, CXSourceLocation, CXSourceLocation) \
	X(CXString, getFileName, void *) \
	X(unsigned, isCursorDefinition, CXCursor) \
	X(unsigned, isInvalidDeclaration, CXCursor) \
	X(unsigned, isExpression, int) \
	X(unsigned, isStatement, int) \
	X(void *, Cursor_Evaluate, CXCursor) \
	X(void, EvalResult_dispose, void *) \
	X(int, EvalResult_getKind, void *) \
	X(long long, EvalResult_getAsLongLong, void *) \
	X(double, EvalResult_getAsDouble, void *) \
	X(CXCursor, getCursorDefinition, CXCursor) \
	X(CXCursor, getCursorReferenced, CXCursor) \
	X(CXCursor, getCursorSemanticParent, CXCursor) \
	X(void *, Cursor_getTranslationUnit, CXCursor) \
	X(CXString, getCursorSpelling, CXCursor) \
	X(CXType, getCursorType, CXCursor) \
	X(CXType, getCursorResultType, CXCursor) \
	X(int, Cursor_getNumArguments, CXCursor) \
	X(CXCursor, Cursor_getArgument, CXCursor, unsigned) \
	X(int, Cursor_getStorageClass, CXCursor) \
	X(unsigned, Cursor_isBitField, CXCursor) \
	X(long long, Cursor_getOffsetOfField, CXCursor) \
	X(CXString, getTypeSpelling, CXType) \
	X(CXType, getCanonicalType, CXType) \
	X(CXType, getPointeeType, CXType) \
	X(CXType, getElementType, CXType) \
	X(long long, getNumElements, CXType) \
	X(CXCursor, getTypeDeclaration, CXType) \
	X(CXType, getEnumDeclIntegerType, CXCursor) \
	X(unsigned, getAddressSpace, CXType) \
	X(unsigned, isConstQualifiedType, CXType) \
	X(long long, Type_getSizeOf, CXType) \
	X(CXType, Type_getValueType, CXType) \
	X(unsigned, Type_visitFields, CXType, CXFieldVisitor *, void *)

#define AS_LIBCLANG_SLOT(result, name, ...) result (*name)(__VA_ARGS__);
extern struct libclang {
	LIBCLANG_FUNCTIONS(AS_LIBCLANG_SLOT)
} clang;

/* Fills in `clang` from $CLDIVERGE_LIBCLANG, or from the newest version that can be found. */
bool libclang_load(void);
/* Takes over the string. */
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

static inline CXType canonical_type_of(CXCursor cursor)
{
	return clang.getCanonicalType(clang.getCursorType(cursor));
}

static inline bool cursor_is_cast(CXCursor cursor)
{
	return cursor.kind == CXCursor_CStyleCastExpr ||
	       (cursor.kind >= CXCursor_FirstCXXCast && cursor.kind <= CXCursor_LastCXXCast);
}

static inline bool cursor_is_operator(CXCursor cursor)
{
	return cursor.kind == CXCursor_UnaryOperator || cursor.kind == CXCursor_BinaryOperator ||
	       cursor.kind == CXCursor_CompoundAssignOperator;
}

static inline bool cursors_start_together(CXCursor a, CXCursor b)
{
	return clang.equalLocations(clang.getRangeStart(clang.getCursorExtent(a)),
				    clang.getRangeStart(clang.getCursorExtent(b)));
}

/*
 * Whether an unexposed expression chooses lanes of its operand, a vector or a pointer to one.
 * Inside a macro all expressions seem to end together, and only a smaller number of lanes shows it.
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
	       !clang.equalLocations(clang.getRangeEnd(clang.getCursorExtent(cursor)),
				     clang.getRangeEnd(clang.getCursorExtent(operand)));
}
