/*
 * A diagnostic is a printf that reports a case which should not occur. It is told from one that
 * prints results by the conditions around it:
 *
 *   none, or only on the work-item's index   it always fires, and so prints results
 *   also on arguments, as in `if (i < n)`    it may print indices, arguments and their elements
 *   on data                                  also other integers, and the variables that are tested
 */
#include "replay/printf/calls.h"

#include "base/must.h"
#include "driver/describe.h"
#include "replay/common/tokens.h"
#include "replay/types/kinds.h"
#include "replay/types/layout.h"
#include "replay/types/libclang.h"
#include "replay/types/outline.h"

/* More of libclang's kinds of cursor. */
enum {
	CURSOR_STRING_LITERAL = 109,
	CURSOR_IF = 205,
};

/* What an expression depends on. */
enum source {
	SOURCE_INDEX = 1,
	SOURCE_ARGUMENT = 2,
	SOURCE_DATA = 4,
};

struct function {
	json_t *uses;
	int printfs;
	/* The names in the conditions around the code being visited; NULL outside any `if`. */
	json_t *tested;
	/* The sources of those conditions. */
	int guard;
	/* The sources of the variables that are initialized with a work-item's index, by name. */
	json_t *indices;
	struct arena arena;
};

/* An `if` has the most children that are looked at. */
struct children {
	CXCursor items[3];
	size_t count;
};

static int add_child(CXCursor cursor, CXCursor parent, void *context)
{
	struct children *children = context;

	(void)parent;
	if (children->count < COUNT_OF(children->items))
		children->items[children->count] = cursor;
	children->count++;
	return CXChildVisit_Continue;
}

static struct children children_of(CXCursor cursor)
{
	struct children children = {0};

	clang.visitChildren(cursor, add_child, &children);
	return children;
}

/* The expression without parentheses and implicit conversions. */
static CXCursor unwrapped(CXCursor cursor)
{
	if (cursor.kind != CXCursor_UnexposedExpr && cursor.kind != CXCursor_ParenExpr)
		return cursor;

	struct children children = children_of(cursor);
	return children.count == 1 ? unwrapped(children.items[0]) : cursor;
}

static const char *spelling(CXCursor cursor, struct arena *arena)
{
	return libclang_text(clang.getCursorSpelling(cursor), arena);
}

static bool is_floating(CXCursor expression)
{
	CXType type = canonical_type_of(expression);
	int kind = type.kind == CXType_ExtVector ? clang.getElementType(type).kind : type.kind;

	return kind == CXType_Float || kind == CXType_Double || kind == CXType_Half;
}

static int source_of_name(struct function *function, CXCursor reference)
{
	CXCursor declaration = clang.getCursorReferenced(reference);
	const char *name = spelling(reference, &function->arena);
	const json_t *index = json_object_get(function->indices, name);

	switch (declaration.kind) {
	case CXCursor_ParmDecl:
		return canonical_type_of(reference).kind == CXType_Pointer ? SOURCE_DATA
									   : SOURCE_ARGUMENT;
	case CXCursor_VarDecl:
		return index ? (int)json_integer_value(index) : SOURCE_DATA;
	case CXCursor_FunctionDecl:
		return token_begins_with(token_of(name), "get_") ? SOURCE_INDEX : 0;
	default:
		return 0;
	}
}

struct source_search {
	struct function *function;
	int sources;
};

static int add_source(CXCursor cursor, CXCursor parent, void *context)
{
	struct source_search *search = context;

	(void)parent;
	if (cursor.kind == CXCursor_DeclRefExpr)
		search->sources |= source_of_name(search->function, cursor);
	return CXChildVisit_Recurse;
}

static int sources_of(struct function *function, CXCursor cursor)
{
	struct source_search search = {.function = function};

	clang.visitChildren(cursor, add_source, &search);
	return search.sources;
}

static void note_variable(struct function *function, CXCursor variable)
{
	int sources = sources_of(function, variable);
	const char *name = spelling(variable, &function->arena);

	if (sources & SOURCE_INDEX && !(sources & SOURCE_DATA) && !is_floating(variable))
		json_object_set_new(function->indices, name, json_integer(sources));
	else
		json_object_del(function->indices, name);
}

/* Whether a printed name stands for something that the kernel has worked out. */
static bool is_result(struct function *function, CXCursor reference)
{
	CXType type = canonical_type_of(reference);

	if (clang.getCursorReferenced(reference).kind != CXCursor_VarDecl)
		return is_floating(reference);
	if (function->guard & SOURCE_DATA)
		return type.kind != CXType_Pointer && layout_kinds(type) & KINDS_REAL;
	return source_of_name(function, reference) == SOURCE_DATA;
}

static int visit_printed(CXCursor cursor, CXCursor parent, void *context)
{
	struct function *function = context;
	bool is_operation =
		cursor.kind == CXCursor_BinaryOperator || cursor.kind == CXCursor_CallExpr;

	(void)parent;
	if ((is_operation && is_floating(cursor)) ||
	    (cursor.kind == CXCursor_DeclRefExpr &&
	     !json_object_get(function->tested, spelling(cursor, &function->arena)) &&
	     is_result(function, cursor)))
		function->printfs |= PRINTF_GIVES_RESULTS;
	return CXChildVisit_Recurse;
}

static void add_printf(struct function *function, CXCursor call)
{
	CXCursor format = unwrapped(clang.Cursor_getArgument(call, 0));
	const char *literal =
		format.kind == CURSOR_STRING_LITERAL ? spelling(format, &function->arena) : "";

	function->printfs |= PRINTF_IS_CALLED;
	if (strlen(literal) < 3 || strcmp(strchr(literal, '\0') - 3, "\\n\"") != 0)
		function->printfs |= PRINTF_SPLITS_LINES;
	if (function->guard > SOURCE_INDEX)
		clang.visitChildren(call, visit_printed, function);
	else
		function->printfs |= PRINTF_GIVES_RESULTS;
}

/* As in `if (DEBUG) printf(...);` where DEBUG is 0. */
static bool is_always_false(CXCursor condition)
{
	int kind = canonical_type_of(condition).kind;
	void *value = kind >= CXType_Bool && kind <= CXType_LongLong
			      ? clang.Cursor_Evaluate(condition)
			      : NULL;

	return value && clang.EvalResult_getAsLongLong(value) == 0;
}

static int visit_code(CXCursor cursor, CXCursor parent, void *context);

static void visit_tree(CXCursor root, struct function *function)
{
	if (visit_code(root, root, function) == CXChildVisit_Recurse)
		clang.visitChildren(root, visit_code, function);
}

static void visit_if(const struct children *parts, struct function *function)
{
	json_t *uses = function->uses, *outer = function->tested;
	json_t *tested = must(outer ? json_copy(outer) : json_object());
	int outer_guard = function->guard;

	function->uses = tested;
	visit_tree(parts->items[0], function);
	function->uses = uses;
	json_object_update(uses, tested);
	function->tested = tested;
	function->guard |= sources_of(function, parts->items[0]);
	for (size_t i = is_always_false(parts->items[0]) ? 2 : 1; i < parts->count; i++)
		visit_tree(parts->items[i], function);
	function->tested = outer;
	function->guard = outer_guard;
	json_decref(tested);
}

static int visit_code(CXCursor cursor, CXCursor parent, void *context)
{
	struct function *function = context;
	struct children parts =
		cursor.kind == CURSOR_IF ? children_of(cursor) : (struct children){0};

	(void)parent;
	if (parts.count && parts.count <= COUNT_OF(parts.items)) {
		visit_if(&parts, function);
		return CXChildVisit_Continue;
	}
	if (cursor.kind == CXCursor_VarDecl)
		note_variable(function, cursor);
	if (cursor.kind == CXCursor_DeclRefExpr)
		json_object_set_new(function->uses, spelling(cursor, &function->arena),
				    json_true());
	if (cursor.kind == CXCursor_CallExpr &&
	    has_word(PRINTF_NAMES, spelling(cursor, &function->arena)))
		add_printf(function, cursor);
	return CXChildVisit_Recurse;
}

static int visit_declaration(CXCursor cursor, CXCursor parent, void *functions)
{
	struct function function = {.indices = must(json_object())};
	const char *name = cursor.kind == CXCursor_FunctionDecl ? spelling(cursor, &function.arena)
								: OUTSIDE_FUNCTIONS;

	(void)parent;
	if (!json_object_get(functions, name))
		json_object_set_new(functions, name, json_pack("{s{} si}", "uses", "printfs", 0));

	json_t *entry = json_object_get(functions, name);
	json_unpack(entry, "{so si}", "uses", &function.uses, "printfs", &function.printfs);
	clang.visitChildren(cursor, visit_code, &function);
	json_object_set_new(entry, "printfs", json_integer(function.printfs));
	json_decref(function.indices);
	arena_free(&function.arena);
	return CXChildVisit_Continue;
}

json_t *describe_calls(void *translation_unit, const char *main_file, const void *unused)
{
	json_t *functions = must(json_object());

	(void)unused;
	clang.visitChildren(clang.getTranslationUnitCursor(translation_unit), visit_declaration,
			    functions);
	return json_pack("{so so}", "outline", outline_of(translation_unit, main_file, NULL),
			 "functions", functions);
}
