#include "lib/clc/kernel_tree_export.h"

#include <ctype.h>

#include "lib/clc/kernel_tree.h"
#include "lib/driver/describe.h"
#include "lib/util/util.h"

struct exporter {
	CXTranslationUnit tu;
	const char *kernel, *globals;
	struct cursors functions, variables;
	struct arena arena;
};

/* Adds the cursor to the list if it is not there yet. */
static int64_t index_of(struct cursors *cursors, CXCursor cursor)
{
	for (size_t i = 0; i < cursors->count; i++)
		if (clang.equalCursors(cursors->items[i], cursor))
			return (int64_t)i;
	*APPEND(cursors->arena, cursors->items, cursors->count) = cursor;
	return (int64_t)cursors->count - 1;
}

/* The children without references to types, attributes and the like. */
static struct cursors code_children(CXCursor cursor, struct arena *arena)
{
	struct cursors children = cursor_children(cursor, arena);
	size_t kept = 0;

	for (size_t i = 0; i < children.count; i++) {
		enum CXCursorKind kind = children.items[i].kind;

		if (clang.isExpression(kind) || clang.isStatement(kind) ||
		    kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl)
			children.items[kept++] = children.items[i];
	}
	children.count = kept;
	return children;
}

static enum tree_type classify(CXType type)
{
	switch (type.kind) {
	case CXType_Bool:
		return TREE_BOOL;
	case CXType_Char_U ... CXType_ULongLong:
		return TREE_UNSIGNED;
	case CXType_Char_S ... CXType_LongLong:
		return TREE_SIGNED;
	case CXType_Float:
	case CXType_Double:
		return TREE_FLOAT;
	case CXType_ExtVector:
		return TREE_VECTOR;
	case CXType_Record:
		return TREE_RECORD;
	case CXType_Pointer:
		return TREE_POINTER;
	case CXType_ConstantArray:
	case CXType_IncompleteArray:
		return TREE_ARRAY;
	default:
		return TREE_OTHER;
	}
}

static json_int_t size_of(CXType type)
{
	return classify(type) || type.kind == CXType_Half ? MAX(clang.Type_getSizeOf(type), 0) : 0;
}

static CXType item_type_of(CXType type)
{
	return type.kind == CXType_Pointer ? clang.getPointeeType(type)
					   : clang.getElementType(type);
}

static unsigned offset_of(CXSourceLocation location)
{
	unsigned offset;

	clang.getFileLocation(location, NULL, NULL, NULL, &offset);
	return offset;
}

/* The longest of `operators` that is written just before a location, or "". */
static const char *operator_before(struct exporter *exporter, CXSourceLocation location,
				   const char *operators)
{
	CXFile file;
	unsigned end;
	size_t size;

	clang.getFileLocation(location, &file, NULL, NULL, &end);

	const char *text = file ? clang.getFileContents(exporter->tu, file, &size) : NULL;
	while (text && end && (isspace((unsigned char)text[end - 1]) || text[end - 1] == '\\'))
		end--;
	for (unsigned length = MIN(end, 3); text && length; length--) {
		const char *word = must(arena_copy(&exporter->arena, text + end - length, length));

		if (strcmp(word, "*/") == 0)
			break;
		if (!strchr(word, ' ') && has_word(operators, word))
			return word;
	}
	return "";
}

/* Where a cursor's first token is written, which may be inside the definition of a macro. */
static CXSourceLocation spelling_of(struct exporter *exporter, CXCursor cursor)
{
	CXToken *tokens;
	unsigned count;

	clang.tokenize(exporter->tu, clang.getRange(cursor_start(cursor), cursor_start(cursor)),
		       &tokens, &count);
	return count ? clang.getTokenLocation(exporter->tu, tokens[0]) : (CXSourceLocation){0};
}

/* Before version 17, libclang does not tell which operator a cursor stands for. */
static const char *binary_operator(struct exporter *exporter, const CXCursor operands[2])
{
	static const char operators[] =
		"+ - * / % << >> & | ^ && || < <= > >= == != = += -= *= /= %= <<= >>= &= |= ^=";
	const char *word = operator_before(exporter, spelling_of(exporter, operands[1]), operators);

	/*
	 * The right operand may begin with a macro. The operator then stands before the use of that
	 * macro.
	 */
	if (!*word && offset_of(cursor_end(operands[0])) < offset_of(cursor_start(operands[1])))
		return operator_before(exporter, cursor_start(operands[1]), operators);
	return word;
}

static bool is_postfix(CXCursor cursor, CXCursor operand)
{
	return cursor_start(cursor).int_data == cursor_start(operand).int_data;
}

static const char *unary_operator(struct exporter *exporter, CXCursor cursor, CXCursor operand)
{
	CXToken *tokens;
	unsigned count;

	if (is_postfix(cursor, operand))
		return operator_before(exporter, cursor_end(cursor), "++ --");
	clang.tokenize(exporter->tu, clang.getRange(cursor_start(cursor), cursor_start(cursor)),
		       &tokens, &count);
	return count ? libclang_text(clang.getTokenSpelling(exporter->tu, tokens[0]),
				     &exporter->arena)
		     : "";
}

/* Only a work-item's private variables are followed; any other has the index -1. */
static int64_t variable_index(struct exporter *exporter, CXCursor declaration)
{
	CXType type = canonical_type_of(declaration);

	if (declaration.kind == CXCursor_ParmDecl)
		return index_of(&exporter->variables, declaration);
	if (declaration.kind != CXCursor_VarDecl || classify(type) == TREE_ARRAY)
		return -1;

	unsigned space = clang.getAddressSpace(type);
	if (space == CLANG_GLOBAL || space == CLANG_LOCAL || space == CLANG_CONSTANT)
		return -1;
	return index_of(&exporter->variables, declaration);
}

static void note_global(struct exporter *exporter, CXCursor declaration)
{
	CXType type = canonical_type_of(declaration);

	if (declaration.kind != CXCursor_VarDecl || clang.getAddressSpace(type) != CLANG_GLOBAL)
		return;

	const char *name = cursor_name(declaration, &exporter->arena);
	if (!has_word(exporter->globals, name))
		exporter->globals =
			must(arena_printf(&exporter->arena, "%s %s", exporter->globals, name));
}

static void fold_constant(CXCursor cursor, struct tree_node *node)
{
	CXEvalResult result = clang.Cursor_Evaluate(cursor);
	CXEvalResultKind kind = result ? clang.EvalResult_getKind(result) : CXEval_UnExposed;

	if (kind != (node->type == TREE_FLOAT ? CXEval_Float : CXEval_Int))
		return;
	node->kind = TREE_CONSTANT;
	if (kind == CXEval_Int)
		node->number = clang.EvalResult_getAsLongLong(result);
	else
		memcpy(&node->number, &(double){clang.EvalResult_getAsDouble(result)},
		       sizeof(double));
}

/* Reads from the tokens of a `for` which parts it has. Returns -1 if a macro hides them. */
static int64_t parts_of_for(struct exporter *exporter, CXCursor loop,
			    const struct cursors *children)
{
	CXToken *tokens;
	unsigned count, depth = 1, part = FOR_START, parts = 0;

	if (children->count == 4)
		return FOR_START | FOR_CONDITION | FOR_STEP;
	clang.tokenize(exporter->tu,
		       clang.getRange(cursor_start(loop),
				      cursor_start(children->items[children->count - 1])),
		       &tokens, &count);
	/* The first two tokens are "for (". */
	for (unsigned i = 2; i < count; i++) {
		char first = *libclang_text(clang.getTokenSpelling(exporter->tu, tokens[i]),
					    &exporter->arena);

		if (first == '(')
			depth++;
		if (first == ')' && !--depth)
			break;
		if (first == ';')
			part <<= 1;
		else
			parts |= part;
	}
	if (depth || part != FOR_STEP || (size_t)__builtin_popcount(parts) + 1 != children->count)
		return -1;
	return parts;
}

/*
 * Lanes are taken as members of their vector. The offset is known only for a single lane among the
 * first four.
 */
static void describe_lanes(struct exporter *exporter, CXCursor cursor, struct tree_node *node)
{
	const char *lane =
		operator_before(exporter, cursor_end(cursor), ".x .y .z .w .s0 .s1 .s2 .s3");

	node->kind = CXCursor_MemberRefExpr;
	if (!*lane)
		return;

	int64_t index = lane[1] == 's' ? lane[2] - '0' : (int64_t)strcspn("xyzw", lane + 1);
	node->number = index * size_of(canonical_type_of(cursor));
}

/* Unlike a conversion, as_int() and its kin begin before their operand. */
static bool reinterprets_float(CXCursor cursor, CXCursor operand)
{
	return !cursors_start_together(cursor, operand) &&
	       (classify(canonical_type_of(cursor)) == TREE_FLOAT ||
		classify(canonical_type_of(operand)) == TREE_FLOAT);
}

static enum CXVisitorResult add_field(CXCursor field, void *context)
{
	index_of(context, field);
	return CXVisit_Continue;
}

/*
 * Returns -1 for a bit-field, and for a member of an anonymous struct, whose offset counts from
 * that struct.
 */
static int64_t offset_of_member(struct exporter *exporter, CXCursor whole, CXCursor field)
{
	struct cursors fields = {.arena = &exporter->arena};
	CXType type = canonical_type_of(whole);

	clang.Type_visitFields(classify(type) >= TREE_POINTER ? item_type_of(type) : type,
			       add_field, &fields);

	int64_t own_count = (int64_t)fields.count, bits = clang.Cursor_getOffsetOfField(field);
	if (index_of(&fields, field) >= own_count || bits < 0 || clang.Cursor_isBitField(field))
		return -1;
	return bits / 8;
}

static void describe_node(struct exporter *exporter, CXCursor cursor, struct cursors *children,
			  struct tree_node *node)
{
	CXCursor target = clang.getCursorReferenced(cursor);

	switch (cursor.kind) {
	case CXCursor_VarDecl:
	case CXCursor_ParmDecl:
		node->number = variable_index(exporter, cursor);
		break;
	case CXCursor_DeclRefExpr:
		note_global(exporter, target);
		node->number = variable_index(exporter, target);
		if (node->number < 0)
			fold_constant(cursor, node);
		break;
	case CXCursor_IntegerLiteral:
	case CXCursor_FloatingLiteral:
	case CXCursor_UnaryExpr:
		fold_constant(cursor, node);
		children->count = 0;
		break;
	case CXCursor_MemberRefExpr:
		if (children->count)
			node->number = offset_of_member(exporter, children->items[0], target);
		break;
	case CXCursor_UnexposedExpr:
		if (children->count == 1 && cursor_picks_lanes(cursor, children->items[0]))
			describe_lanes(exporter, cursor, node);
		else if (children->count == 1 && reinterprets_float(cursor, children->items[0]))
			node->kind = TREE_OPAQUE;
		break;
	case CXCursor_ForStmt:
		node->number = parts_of_for(exporter, cursor, children);
		break;
	case CXCursor_CallExpr:
		node->word = cursor_name(cursor, &exporter->arena);
		target = clang.getCursorDefinition(target);
		if (target.kind == CXCursor_FunctionDecl)
			node->number = index_of(&exporter->functions, target);
		break;
	case CXCursor_BinaryOperator:
	case CXCursor_CompoundAssignOperator:
		node->word = binary_operator(exporter, children->items);
		break;
	case CXCursor_UnaryOperator:
		node->word = unary_operator(exporter, cursor, children->items[0]);
		if (is_postfix(cursor, children->items[0]))
			node->kind = TREE_POSTFIX;
		break;
	default:
		break;
	}
}

static json_t *export_node(struct exporter *exporter, CXCursor cursor)
{
	struct cursors children = code_children(cursor, &exporter->arena);
	CXType type = canonical_type_of(cursor);
	struct tree_node node = {cursor.kind, classify(type), .word = "", .number = -1};
	CXType item = item_type_of(type);
	json_t *list = must(json_array());

	describe_node(exporter, cursor, &children, &node);
	for (size_t i = 0; i < children.count; i++)
		json_array_append_new(list, export_node(exporter, children.items[i]));
	return must(json_pack("[iiIIsIo]", node.kind, node.type,
			      node.type == TREE_VECTOR ? clang.getNumElements(type) * size_of(item)
						       : size_of(type),
			      size_of(item), node.word, (json_int_t)node.number, list));
}

static enum CXChildVisitResult find_kernel(CXCursor cursor, CXCursor parent, void *context)
{
	struct exporter *exporter = context;

	(void)parent;
	if (cursor.kind == CXCursor_FunctionDecl && clang.isCursorDefinition(cursor) &&
	    strcmp(cursor_name(cursor, &exporter->arena), exporter->kernel) == 0)
		index_of(&exporter->functions, cursor);
	return CXChildVisit_Continue;
}

/*
 * A statement with an error is missing from the tree. An error without a location is about a flag,
 * and is ignored.
 */
static bool has_errors(CXTranslationUnit tu)
{
	for (unsigned i = 0; i < clang.getNumDiagnostics(tu); i++) {
		CXDiagnostic diagnostic = clang.getDiagnostic(tu, i);
		CXFile file;

		clang.getFileLocation(clang.getDiagnosticLocation(diagnostic), &file, NULL, NULL,
				      NULL);
		if (file && clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error)
			return true;
	}
	return false;
}

json_t *kernel_tree_export(CXTranslationUnit tu, const char *main_file, const void *kernel)
{
	struct exporter exporter = {tu, kernel, "", .functions.arena = &exporter.arena,
				    .variables.arena = &exporter.arena};
	json_t *functions = must(json_array());

	(void)main_file;
	if (!has_errors(tu))
		clang.visitChildren(clang.getTranslationUnitCursor(tu), find_kernel, &exporter);
	/* Exporting a call adds its callee to the list. */
	for (size_t i = 0; i < exporter.functions.count; i++)
		json_array_append_new(functions,
				      export_node(&exporter, exporter.functions.items[i]));

	json_t *answer =
		json_pack("{so sI ss}", "functions", functions, "variables",
			  (json_int_t)exporter.variables.count, "globals", exporter.globals);
	arena_free(&exporter.arena);
	return answer;
}
