#include "lib/clc/source/syntax_export.h"

#include "lib/clc/source/syntax.h"
#include "lib/clc/types/layout.h"
#include "lib/util/util.h"

struct declaration {
	CXCursor cursor, body;
	const char *name;
	unsigned begin, end, body_begin;
	bool is_reached;
};

struct exporter {
	const struct syntax_export_request *request;
	CXFile main_file;
	struct declaration *declarations;
	size_t count;
	struct arena arena;
};

static unsigned offset_of(CXSourceLocation location)
{
	unsigned offset;

	clang.getExpansionLocation(location, NULL, NULL, NULL, &offset);
	return offset;
}

static unsigned begin_of(CXCursor cursor)
{
	return offset_of(cursor_start(cursor));
}

static unsigned end_of(CXCursor cursor)
{
	return offset_of(cursor_end(cursor));
}

static bool varies(CXCursor cursor)
{
	if (cursor.kind != CXCursor_DeclRefExpr)
		return false;

	CXCursor declaration = clang.getCursorReferenced(cursor);
	if (declaration.kind == CXCursor_EnumConstantDecl)
		return false;
	if (declaration.kind != CXCursor_VarDecl)
		return true;

	CXType type = canonical_type_of(declaration);
	return (!clang.isConstQualifiedType(type) &&
		clang.getAddressSpace(type) != CLANG_CONSTANT) ||
	       !clang.Cursor_Evaluate(declaration);
}

static int contents_of(CXType type);

static enum CXVisitorResult add_contents(CXCursor field, void *contents)
{
	*(int *)contents |= contents_of(clang.getCursorType(field));
	return CXVisit_Continue;
}

static int contents_of(CXType type)
{
	int contents = 0;

	type = clang.getCanonicalType(type);
	if (is_array_type(type) || type.kind == CXType_ExtVector || type.kind == CXType_Vector)
		return contents_of(clang.getElementType(type));
	if (type.kind == CXType_Atomic)
		return contents_of(clang.Type_getValueType(type));
	if (type.kind != CXType_Record)
		return type.kind == CXType_Float ? TYPE_FLAG_FLOATS : TYPE_FLAG_OTHERS;
	clang.Type_visitFields(type, add_contents, &contents);
	if (contents == (TYPE_FLAG_FLOATS | TYPE_FLAG_OTHERS) &&
	    clang.getTypeDeclaration(type).kind == CXCursor_UnionDecl)
		contents |= TYPE_FLAG_PUNNED;
	return contents;
}

static int type_flags_of(CXType type)
{
	static const int spaces[] = {
		[CLANG_GLOBAL] = TYPE_FLAG_GLOBAL,
		[CLANG_LOCAL] = TYPE_FLAG_LOCAL,
		[CLANG_CONSTANT] = TYPE_FLAG_CONSTANT,
		[CLANG_GENERIC] = TYPE_FLAG_GENERIC,
	};

	if (type.kind == CXType_Invalid)
		return 0;

	unsigned space = clang.getAddressSpace(type);
	return contents_of(type) | (space < COUNT_OF(spaces) ? spaces[space] : 0) |
	       (clang.isConstQualifiedType(type) ? TYPE_FLAG_CONST : 0);
}

static json_int_t value_of(CXCursor cursor)
{
	if (cursor.kind == CXCursor_ParmDecl)
		return offset_of(clang.getCursorLocation(cursor));

	CXEvalResult result =
		cursor.kind == CXCursor_UnaryExpr ? clang.Cursor_Evaluate(cursor) : NULL;
	return result ? clang.EvalResult_getAsLongLong(result) : 0;
}

static int traits_of(CXCursor cursor, CXType type)
{
	int traits = 0;

	if (cursor.kind == CXCursor_VarDecl &&
	    type_flags_of(type) & (TYPE_FLAG_GLOBAL | TYPE_FLAG_CONSTANT))
		traits |= TRAIT_STATIC;
	if (type.kind == CXType_Bool)
		traits |= TRAIT_BOOL;
	if (type.kind == CXType_Pointer || is_array_type(type))
		traits |= TRAIT_POINTER;
	if (varies(cursor))
		traits |= TRAIT_VARIES;
	return traits;
}

static json_int_t size_of(CXType type)
{
	if (type.kind == CXType_Pointer)
		type = clang.getPointeeType(type);
	else if (is_array_type(type))
		type = clang.getElementType(type);
	if (type.kind <= CXType_Void || type.kind == CXType_FunctionProto)
		return 0;
	return MAX(clang.Type_getSizeOf(type), 0);
}

static bool is_variable(CXCursor cursor)
{
	return cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_ParmDecl;
}

static CXCursor declaration_of(CXCursor cursor)
{
	return cursor.kind == CXCursor_DeclRefExpr ? clang.getCursorReferenced(cursor) : cursor;
}

/* libclang gives a parameter such as `int a[4]`, and sums with it, the type of an array. */
static json_int_t array_length_of(CXCursor cursor, CXType type)
{
	bool is_object = declaration_of(cursor).kind == CXCursor_VarDecl ||
			 cursor.kind == CXCursor_MemberRefExpr ||
			 cursor.kind == CXCursor_ArraySubscriptExpr ||
			 cursor.kind == CXCursor_UnaryOperator;

	return is_object && type.kind == CXType_ConstantArray ? clang.getNumElements(type) : 0;
}

/* The prelude's floating-point constants have made-up values, so only integers are evaluated. */
static json_t *integer_of(CXCursor cursor, int traits, const json_t *children)
{
	CXType type = canonical_type_of(cursor);
	bool is_integer = type.kind >= CXType_Bool && type.kind <= CXType_LongLong;

	if (!is_integer || !clang.isExpression(cursor.kind) || traits & TRAIT_VARIES)
		return json_null();
	for (size_t i = 0; cursor.kind != CXCursor_UnaryExpr && i < json_array_size(children); i++)
		if (!json_is_integer(json_array_get(json_array_get(children, i), 11)))
			return json_null();

	CXEvalResult result = clang.Cursor_Evaluate(cursor);
	if (!result)
		return json_null();

	json_t *integer = clang.EvalResult_getKind(result) == CXEval_Int
				  ? json_integer(clang.EvalResult_getAsLongLong(result))
				  : json_null();
	clang.EvalResult_dispose(result);
	return integer;
}

static json_t *describe_tree(CXCursor cursor);

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, void *children)
{
	(void)parent;
	if (clang.isExpression(cursor.kind) || clang.isStatement(cursor.kind) ||
	    cursor.kind == CXCursor_VarDecl)
		json_array_append_new(children, describe_tree(cursor));
	return CXChildVisit_Continue;
}

static json_t *describe_tree(CXCursor cursor)
{
	CXType type = canonical_type_of(cursor);
	bool is_number = (type.kind >= CXType_Bool && type.kind <= CXType_Float16) ||
			 type.kind == CXType_ExtVector;
	int traits = traits_of(cursor, type);
	json_t *children = must(json_array());
	json_int_t size = size_of(type), array_length = array_length_of(cursor, type);
	CXCursor declaration = declaration_of(cursor);
	unsigned declared_at =
		is_variable(declaration) ? offset_of(clang.getCursorLocation(declaration)) : 0;

	if (type.kind == CXType_Pointer)
		type = clang.getPointeeType(type);

	int type_flags = type_flags_of(type);
	while (is_array_type(type))
		type = clang.getElementType(type);
	clang.visitChildren(cursor, add_child, children);
	return json_pack("[i i i o i o i I I I i o]", cursor.kind, begin_of(cursor), end_of(cursor),
			 is_number || (type.kind == CXType_Record && type_flags & TYPE_FLAG_FLOATS)
				 ? layout_describe(type)
				 : json_null(),
			 traits, children, type_flags, value_of(cursor), size, array_length,
			 declared_at, integer_of(cursor, traits, children));
}

static json_t *describe_parameters(const struct declaration *declaration)
{
	json_t *trees = must(json_array());
	int count = declaration->is_reached ? clang.Cursor_getNumArguments(declaration->cursor) : 0;

	for (int i = 0; i < count; i++)
		json_array_append_new(trees, describe_tree(clang.Cursor_getArgument(
						     declaration->cursor, (unsigned)i)));
	return trees;
}

static enum CXChildVisitResult find_body(CXCursor cursor, CXCursor parent, void *context)
{
	struct declaration *declaration = context;

	(void)parent;
	if (cursor.kind == CXCursor_CompoundStmt) {
		declaration->body = cursor;
		declaration->body_begin = begin_of(cursor);
	}
	return CXChildVisit_Continue;
}

static enum CXChildVisitResult add_declaration(CXCursor cursor, CXCursor parent, void *context)
{
	struct exporter *exporter = context;
	CXFile file;

	(void)parent;
	clang.getExpansionLocation(clang.getCursorLocation(cursor), &file, NULL, NULL, NULL);
	if (cursor.kind != CXCursor_FunctionDecl || file != exporter->main_file)
		return CXChildVisit_Continue;

	struct declaration declaration = {
		.cursor = cursor,
		.name = cursor_name(cursor, &exporter->arena),
		.begin = begin_of(cursor),
		.end = end_of(cursor),
	};
	clang.visitChildren(cursor, find_body, &declaration);
	*APPEND(&exporter->arena, exporter->declarations, exporter->count) = declaration;
	return CXChildVisit_Continue;
}

/*
 * Calls are found by name in the text, since a statement that Clang does not understand is missing
 * from its tree.
 */
static void mark_reached(struct exporter *exporter, struct token name)
{
	const char *text = exporter->request->text.data;

	for (size_t i = 0; i < exporter->count; i++) {
		struct declaration *declaration = &exporter->declarations[i];

		if (declaration->is_reached || !token_is(name, declaration->name))
			continue;
		declaration->is_reached = true;
		if (!declaration->body_begin)
			continue;

		struct scanner body = {text + declaration->body_begin, text + declaration->end,
				       false};
		for (struct token token; (token = scan_nonblank(&body)).kind;)
			if (token.kind == TOKEN_NAME && token_is(peek_nonblank(body), "("))
				mark_reached(exporter, token);
	}
}

static bool is_in_unreached_function(const struct exporter *exporter, unsigned offset)
{
	for (size_t i = 0; i < exporter->count; i++)
		if (offset >= exporter->declarations[i].begin &&
		    offset <= exporter->declarations[i].end)
			return !exporter->declarations[i].is_reached;
	return false;
}

/*
 * The first error that the kernel may depend on. One outside any function counts: after an error in
 * a typedef, a float passes for an int.
 */
static const char *first_error(struct exporter *exporter, CXTranslationUnit tu)
{
	for (unsigned i = 0; i < clang.getNumDiagnostics(tu); i++) {
		CXDiagnostic diagnostic = clang.getDiagnostic(tu, i);
		CXFile file;
		unsigned offset;

		clang.getExpansionLocation(clang.getDiagnosticLocation(diagnostic), &file, NULL,
					   NULL, &offset);
		if (file == exporter->main_file &&
		    clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
		    !is_in_unreached_function(exporter, offset))
			return libclang_text(clang.getDiagnosticSpelling(diagnostic),
					     &exporter->arena);
	}
	return NULL;
}

json_t *syntax_export(CXTranslationUnit tu, const char *main_file, const void *request)
{
	struct exporter exporter = {.request = request, .main_file = clang.getFile(tu, main_file)};
	const char *kernel = exporter.request->kernel;
	json_t *functions = must(json_array());

	clang.visitChildren(clang.getTranslationUnitCursor(tu), add_declaration, &exporter);
	mark_reached(&exporter, token_of(kernel));
	for (size_t i = 0; i < exporter.count; i++) {
		const struct declaration *at = &exporter.declarations[i];

		json_array_append_new(functions,
				      json_pack("[s i i i i b o o]", at->name, at->begin, at->end,
						offset_of(clang.getCursorLocation(at->cursor)),
						at->body_begin, at->is_reached,
						at->is_reached && at->body_begin
							? describe_tree(at->body)
							: json_null(),
						describe_parameters(at)));
	}

	json_t *answer =
		json_pack("{so ss*}", "functions", functions, "error", first_error(&exporter, tu));
	arena_free(&exporter.arena);
	return answer;
}
