#include "lib/clc/printf/call_graph.h"

#include "lib/clc/types/outline.h"
#include "lib/driver/describe.h"
#include "lib/util/util.h"

struct function_summary {
	json_t *uses;
	int printfs;
	struct arena arena;
};

static void add_printf(struct function_summary *function, CXCursor call)
{
	CXCursor format = cursor_unwrapped(clang.Cursor_getArgument(call, 0));
	const char *literal =
		format.kind == CXCursor_StringLiteral ? cursor_name(format, &function->arena) : "";

	function->printfs |= PRINTF_IS_CALLED;
	/* libclang spells a literal with its escapes and its quotes. */
	if (strlen(literal) < 3 || strcmp(strchr(literal, '\0') - 3, "\\n\"") != 0)
		function->printfs |= PRINTF_SPLITS_LINES;
}

/*
 * Returns 1 or 0 if the condition is constant, as in `if (DEBUG) printf(...);`, and otherwise -1.
 */
static int constant_truth(CXCursor condition)
{
	enum CXTypeKind kind = canonical_type_of(condition).kind;

	if (kind < CXType_Bool || kind > CXType_LongLong)
		return -1;

	CXEvalResult value = clang.Cursor_Evaluate(condition);
	return value ? clang.EvalResult_getAsLongLong(value) != 0 : -1;
}

static enum CXChildVisitResult visit_code(CXCursor cursor, CXCursor parent, void *context);

static void visit_tree(CXCursor root, struct function_summary *function)
{
	if (visit_code(root, root, function) == CXChildVisit_Recurse)
		clang.visitChildren(root, visit_code, function);
}

/* For `if` and `?:`, whose parts are the condition and one or two branches. */
static void visit_choice(const struct cursors *parts, struct function_summary *function)
{
	int truth = constant_truth(parts->items[0]);

	visit_tree(parts->items[0], function);
	if (parts->count > 1 && truth != 0)
		visit_tree(parts->items[1], function);
	if (parts->count > 2 && truth != 1)
		visit_tree(parts->items[2], function);
}

static enum CXChildVisitResult visit_code(CXCursor cursor, CXCursor parent, void *context)
{
	struct function_summary *function = context;
	struct cursors parts =
		cursor.kind == CXCursor_IfStmt || cursor.kind == CXCursor_ConditionalOperator
			? cursor_children(cursor, &function->arena)
			: (struct cursors){0};

	(void)parent;
	if (parts.count && parts.count <= 3) {
		visit_choice(&parts, function);
		return CXChildVisit_Continue;
	}
	if (cursor.kind == CXCursor_DeclRefExpr)
		json_object_set_new(function->uses, cursor_name(cursor, &function->arena),
				    json_true());
	if (cursor.kind == CXCursor_CallExpr &&
	    has_word(PRINTF_NAMES, cursor_name(cursor, &function->arena)))
		add_printf(function, cursor);
	return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, void *functions)
{
	struct function_summary function = {0};
	const char *name = cursor.kind == CXCursor_FunctionDecl
				   ? cursor_name(cursor, &function.arena)
				   : OUTSIDE_FUNCTIONS;

	(void)parent;
	if (!json_object_get(functions, name))
		json_object_set_new(functions, name, json_pack("{s{} si}", "uses", "printfs", 0));

	json_t *entry = json_object_get(functions, name);
	json_unpack(entry, "{so si}", "uses", &function.uses, "printfs", &function.printfs);
	clang.visitChildren(cursor, visit_code, &function);
	json_object_set_new(entry, "printfs", json_integer(function.printfs));
	arena_free(&function.arena);
	return CXChildVisit_Continue;
}

json_t *call_graph_export(CXTranslationUnit tu, const char *main_file, const void *unused)
{
	json_t *functions = must(json_object());

	(void)unused;
	clang.visitChildren(clang.getTranslationUnitCursor(tu), visit_declaration, functions);
	return json_pack("{so so}", "outline", outline_export(tu, main_file, NULL), "functions",
			 functions);
}
