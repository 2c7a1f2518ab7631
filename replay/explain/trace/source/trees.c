#include "replay/explain/trace/source/trees.h"

#include "base/must.h"
#include "replay/explain/trace/source/tokens.h"
#include "replay/types/layout.h"

struct declaration {
	CXCursor cursor, body;
	const char *name;
	unsigned begin, end, body_begin;
	bool is_reached;
};

struct listing {
	const struct trees_request *request;
	void *main_file;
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
	return offset_of(clang.getRangeStart(clang.getCursorExtent(cursor)));
}

static unsigned end_of(CXCursor cursor)
{
	return offset_of(clang.getRangeEnd(clang.getCursorExtent(cursor)));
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

static int traits_of(CXCursor cursor, CXType type)
{
	unsigned space = type.kind == CXType_Invalid ? 0 : clang.getAddressSpace(type);
	bool is_shared = space == CLANG_GLOBAL || space == CLANG_LOCAL || space == CLANG_CONSTANT ||
			 space == CLANG_GENERIC;

	return (type.kind == CXType_Bool ? TRAIT_BOOL : 0) | (is_shared ? TRAIT_SHARED : 0) |
	       (varies(cursor) ? TRAIT_VARIES : 0);
}

static json_t *describe_tree(CXCursor cursor);

static int add_child(CXCursor cursor, CXCursor parent, void *children)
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
	json_t *children = must(json_array());

	clang.visitChildren(cursor, add_child, children);
	return json_pack("[i i i o i o]", cursor.kind, begin_of(cursor), end_of(cursor),
			 is_number ? layout_describe(type) : json_null(), traits_of(cursor, type),
			 children);
}

static int find_body(CXCursor cursor, CXCursor parent, void *context)
{
	struct declaration *declaration = context;

	(void)parent;
	if (cursor.kind == CXCursor_CompoundStmt) {
		declaration->body = cursor;
		declaration->body_begin = begin_of(cursor);
	}
	return CXChildVisit_Continue;
}

static int add_declaration(CXCursor cursor, CXCursor parent, void *context)
{
	struct listing *listing = context;
	void *file;

	(void)parent;
	clang.getExpansionLocation(clang.getCursorLocation(cursor), &file, NULL, NULL, NULL);
	if (cursor.kind != CXCursor_FunctionDecl || file != listing->main_file)
		return CXChildVisit_Continue;

	struct declaration declaration = {
		.cursor = cursor,
		.name = libclang_text(clang.getCursorSpelling(cursor), &listing->arena),
		.begin = begin_of(cursor),
		.end = end_of(cursor),
	};
	clang.visitChildren(cursor, find_body, &declaration);
	listing->declarations = must(arena_grow(&listing->arena, listing->declarations,
						listing->count, sizeof declaration));
	listing->declarations[listing->count++] = declaration;
	return CXChildVisit_Continue;
}

/* By names, since a statement that Clang does not understand is missing from its tree. */
static void reach(struct listing *listing, struct token name)
{
	const char *text = listing->request->text.data;

	for (size_t i = 0; i < listing->count; i++) {
		struct declaration *declaration = &listing->declarations[i];

		if (declaration->is_reached || !token_is(name, declaration->name))
			continue;
		declaration->is_reached = true;
		if (!declaration->body_begin)
			continue;

		struct scanner body = {text + declaration->body_begin, text + declaration->end,
				       false};
		for (struct token token; (token = scan_word(&body)).kind;)
			if (token.kind == TOKEN_NAME && token_is(peek_word(body), "("))
				reach(listing, token);
	}
}

/* The first error in code that the kernel may depend on. */
static const char *first_error(struct listing *listing, void *unit)
{
	for (unsigned i = 0; i < clang.getNumDiagnostics(unit); i++) {
		void *diagnostic = clang.getDiagnostic(unit, i), *file;
		unsigned offset;

		clang.getExpansionLocation(clang.getDiagnosticLocation(diagnostic), &file, NULL,
					   NULL, &offset);
		if (file != listing->main_file ||
		    clang.getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
			continue;
		for (size_t j = 0; j < listing->count; j++) {
			const struct declaration *in = &listing->declarations[j];

			if (in->is_reached && offset >= in->begin && offset <= in->end)
				return libclang_text(clang.getDiagnosticSpelling(diagnostic),
						     &listing->arena);
		}
	}
	return NULL;
}

json_t *trees_describe(void *unit, const char *main_file, const void *request)
{
	struct listing listing = {.request = request, .main_file = clang.getFile(unit, main_file)};
	const char *kernel = listing.request->kernel;
	json_t *routines = must(json_array());

	clang.visitChildren(clang.getTranslationUnitCursor(unit), add_declaration, &listing);
	reach(&listing, token_of(kernel));
	for (size_t i = 0; i < listing.count; i++) {
		const struct declaration *at = &listing.declarations[i];

		json_array_append_new(routines,
				      json_pack("[s i i i i b o]", at->name, at->begin, at->end,
						offset_of(clang.getCursorLocation(at->cursor)),
						at->body_begin, at->is_reached,
						at->is_reached && at->body_begin
							? describe_tree(at->body)
							: json_null()));
	}

	json_t *answer =
		json_pack("{so ss*}", "routines", routines, "error", first_error(&listing, unit));
	arena_free(&listing.arena);
	return answer;
}
