#include "lib/clc/types/outline.h"

#include <ctype.h>
#include <limits.h>

#include "lib/clc/types/layout.h"
#include "lib/clc/types/pointer_uses.h"
#include "lib/clc/types/types.h"
#include "lib/clc/types/write_only.h"
#include "lib/driver/describe.h"
#include "lib/util/util.h"

struct file_position {
	CXFile file;
	unsigned line, offset;
};

struct outliner {
	CXFile main_file;
	const struct outline_request *request;
	CXCursor *kernels;
	size_t kernel_count;
	struct provenance provenance;
	/* The functions that the program declares, and so are not built in. */
	struct map prototypes;
	/*
	 * Clang takes an unknown type for int and goes on. An error is harmless to the parameters
	 * of other functions only if it is confined to one function or variable.
	 */
	struct parse_error {
		struct file_position position;
		const char *text;
		bool fatal, confined;
	} * errors;
	size_t error_count;
	/* Where the previous declaration ends, if it was a variable. */
	struct file_position variable_end;
	json_t *functions;
	/* A variable that can change; and one whose declaration libclang rejects. */
	const char *variable, *rejected_variable;
	struct arena arena;
};

static struct file_position position_of(CXSourceLocation location)
{
	struct file_position position;

	clang.getExpansionLocation(location, &position.file, &position.line, NULL,
				   &position.offset);
	return position;
}

static void collect_errors(struct outliner *outliner, CXTranslationUnit tu)
{
	for (unsigned i = 0, count = clang.getNumDiagnostics(tu); i < count; i++) {
		CXDiagnostic diagnostic = clang.getDiagnostic(tu, i);
		enum CXDiagnosticSeverity severity = clang.getDiagnosticSeverity(diagnostic);
		struct file_position position =
			position_of(clang.getDiagnosticLocation(diagnostic));

		/*
		 * An error without a location is about an option that this version of libclang does
		 * not know.
		 */
		if (severity < (position.file ? CXDiagnostic_Error : CXDiagnostic_Fatal))
			continue;
		*APPEND(&outliner->arena, outliner->errors, outliner->error_count) =
			(struct parse_error){position,
					     libclang_text(clang.getDiagnosticSpelling(diagnostic),
							   &outliner->arena),
					     severity == CXDiagnostic_Fatal, false};
	}
}

static bool is_between(struct file_position position, struct file_position start,
		       struct file_position end)
{
	return position.file == start.file && position.offset >= start.offset &&
	       position.offset <= end.offset;
}

/* Marks the errors between two positions as confined, if their text starts with `beginning`. */
static void confine_errors(struct outliner *outliner, struct file_position start,
			   struct file_position end, const char *beginning)
{
	for (size_t i = 0; i < outliner->error_count; i++) {
		struct parse_error *error = &outliner->errors[i];

		if (is_between(error->position, start, end) &&
		    strncmp(error->text, beginning, strlen(beginning)) == 0)
			error->confined = true;
	}
}

static bool has_error_between(const struct outliner *outliner, struct file_position start,
			      struct file_position end)
{
	for (size_t i = 0; i < outliner->error_count; i++)
		if (is_between(outliner->errors[i].position, start, end))
			return true;
	return false;
}

/* A declaration, and the declarations that it uses: types, constants, variables and functions. */
struct uses {
	CXCursor *declarations;
	size_t count;
	struct map seen;
	struct arena arena;
};

static enum CXChildVisitResult add_use(CXCursor cursor, CXCursor parent, void *context)
{
	struct uses *uses = context;

	(void)parent;
	if (cursor.kind != CXCursor_TypeRef && cursor.kind != CXCursor_DeclRefExpr)
		return CXChildVisit_Recurse;

	CXCursor used = clang.getCursorReferenced(cursor);
	CXCursor definition = clang.getCursorDefinition(used);
	if (definition.kind == used.kind)
		used = definition;
	/* Unlike the cursor's hash, the address of its declaration cannot collide. */
	if (MAP_MARK(&uses->seen, used.data[0]))
		*APPEND(&uses->arena, uses->declarations, uses->count) = used;
	return CXChildVisit_Recurse;
}

/*
 * Adds to the description what may make the device's compiler see a declaration differently from
 * libclang: errors and unknown macros. A statement with an error is missing from the tree, with
 * whatever it does to a parameter.
 */
static void describe_reliability(struct outliner *outliner, CXCursor declaration,
				 json_t *description)
{
	struct uses uses = {0};
	struct macro_dependence dependence = {0};
	bool is_clean = true;

	*APPEND(&uses.arena, uses.declarations, uses.count) = declaration;
	for (size_t i = 0; i < uses.count; i++) {
		CXCursor used = uses.declarations[i];
		CXSourceRange extent = clang.getCursorExtent(used);
		struct file_position start = position_of(clang.getRangeStart(extent));
		struct file_position end = position_of(clang.getRangeEnd(extent));

		if (used.kind == CXCursor_FunctionDecl && !clang.isCursorDefinition(used)) {
			if (outliner->request && MAP_FIND(&outliner->prototypes, used.data[0]))
				is_clean = false;
			continue;
		}
		if (used.kind == CXCursor_FunctionDecl && has_error_between(outliner, start, end))
			is_clean = false;
		if (start.file && outliner->request)
			conditions_apply(
				outliner->request->conditions,
				start.file == outliner->main_file
					? NULL
					: libclang_text(clang.getFileName(start.file), &uses.arena),
				start.line, end.file == start.file ? end.line : UINT_MAX,
				&dependence);
		clang.visitChildren(used, add_use, &uses);
	}
	json_object_update_new(description,
			       json_pack("{sb si ss*}", "clean", is_clean, "uncertainty",
					 dependence.uncertainty, "macro", dependence.macro));
	map_free(&uses.seen);
	arena_free(&uses.arena);
}

/* "const __global real4 *restrict" becomes "real4*", as drivers spell it. */
static const char *written_name(CXType type, struct arena *arena)
{
	static const char qualifiers[] = "const volatile restrict __restrict __global __constant "
					 "__local __private __read_only __write_only __read_write";
	const char *at = libclang_text(clang.getTypeSpelling(type), arena), *name = "";

	while (*at) {
		size_t length = MAX(strcspn(at, " *"), 1);
		const char *word = must(arena_copy(arena, at, length));

		if (*at != ' ' && !has_word(qualifiers, word))
			name = must(arena_printf(arena, "%s%s%s", name,
						 *name && isalpha((unsigned char)*at) ? " " : "",
						 word));
		at += length;
	}
	return name;
}

static enum address_space space_of(CXType pointee)
{
	switch (clang.getAddressSpace(pointee)) {
	case CLANG_GLOBAL:
		return SPACE_GLOBAL;
	case CLANG_LOCAL:
		return SPACE_LOCAL;
	case CLANG_CONSTANT:
		return SPACE_CONSTANT;
	default:
		return SPACE_UNKNOWN;
	}
}

static json_t *describe_parameter(struct outliner *outliner, CXCursor function, CXCursor parameter)
{
	SCOPED_ARENA(arena);
	CXType type = canonical_type_of(parameter);
	/* A parameter that is written as an array is a pointer to its items. */
	bool is_pointer = type.kind == CXType_Pointer || is_array_type(type);
	CXType target = type;

	if (type.kind == CXType_Pointer)
		target = clang.getPointeeType(type);
	else if (is_pointer)
		target = clang.getElementType(type);

	/* Clang keeps the qualifiers of an array's items with the array. */
	CXType qualified = type.kind == CXType_Pointer ? target : type;
	enum address_space space = is_pointer ? space_of(qualified) : SPACE_PRIVATE;
	json_t *description = json_pack(
		"{ss ss si sb sb so}", "name", cursor_name(parameter, &arena), "written",
		written_name(clang.getCursorType(parameter), &arena), "space", space, "pointer",
		is_pointer, "const",
		is_pointer && (space == SPACE_CONSTANT || clang.isConstQualifiedType(qualified)),
		"type", layout_describe(target));

	if (description && (space == SPACE_GLOBAL || space == SPACE_CONSTANT)) {
		pointer_uses_describe(function, parameter, &outliner->provenance, description);
		describe_reliability(outliner, parameter, description);
		json_object_set_new(description, "output",
				    json_boolean(parameter_is_write_only(function, parameter)));
	}
	return description;
}

static bool is_kernel(const struct outliner *outliner, CXCursor cursor)
{
	SCOPED_ARENA(arena);

	if (!outliner->request || cursor.kind != CXCursor_FunctionDecl ||
	    !clang.isCursorDefinition(cursor))
		return false;

	const char *name = cursor_name(cursor, &arena);
	return map_find(outliner->request->kernels, name, strlen(name));
}

static enum CXChildVisitResult collect_kernel(CXCursor cursor, CXCursor parent, void *context)
{
	struct outliner *outliner = context;

	(void)parent;
	if (is_kernel(outliner, cursor))
		*APPEND(&outliner->arena, outliner->kernels, outliner->kernel_count) = cursor;
	return CXChildVisit_Continue;
}

static void add_function(struct outliner *outliner, CXCursor function, struct file_position start,
			 struct file_position end)
{
	if (!clang.isCursorDefinition(function) || clang.isInvalidDeclaration(function) ||
	    clang.getCanonicalType(clang.getCursorResultType(function)).kind != CXType_Void)
		return;

	json_t *parameters = must(json_array());
	for (int i = 0; i < clang.Cursor_getNumArguments(function); i++) {
		CXCursor parameter = clang.Cursor_getArgument(function, (unsigned)i);

		if (clang.isInvalidDeclaration(parameter)) {
			json_decref(parameters);
			return;
		}
		if (is_kernel(outliner, function))
			json_array_append_new(parameters,
					      describe_parameter(outliner, function, parameter));
	}

	bool in_main = start.file == outliner->main_file && end.file == start.file;
	json_t *description =
		json_pack("{sb si si so}", "clean", true, "first_line", in_main ? start.line : 0,
			  "last_line", in_main ? end.line : 0, "parameters", parameters);
	/* In a program without errors, only the reliability of kernels is of interest. */
	if (outliner->error_count || is_kernel(outliner, function))
		describe_reliability(outliner, function, description);
	json_object_set_new(outliner->functions, cursor_name(function, &outliner->arena),
			    description);
}

static void note_variable(struct outliner *outliner, CXCursor variable)
{
	CXType type = canonical_type_of(variable);

	if (type.kind == CXType_OCLSampler || clang.isConstQualifiedType(type) ||
	    clang.getAddressSpace(type) == CLANG_CONSTANT)
		return;
	if (clang.isInvalidDeclaration(variable))
		outliner->rejected_variable = cursor_name(variable, &outliner->arena);
	else
		outliner->variable = cursor_name(variable, &outliner->arena);
}

static enum CXChildVisitResult visit_static_variable(CXCursor cursor, CXCursor parent,
						     void *outliner)
{
	(void)parent;
	if (cursor.kind == CXCursor_VarDecl && clang.Cursor_getStorageClass(cursor) == CX_SC_Static)
		note_variable(outliner, cursor);
	return CXChildVisit_Recurse;
}

static enum CXChildVisitResult visit_declaration(CXCursor cursor, CXCursor parent, void *context)
{
	struct outliner *outliner = context;
	CXSourceRange extent = clang.getCursorExtent(cursor);
	struct file_position start = position_of(clang.getRangeStart(extent));
	struct file_position end = position_of(clang.getRangeEnd(extent));

	(void)parent;
	/* An initializer with an unknown name in it is left out of its variable's extent. */
	if (start.file && outliner->variable_end.file == start.file)
		confine_errors(outliner, outliner->variable_end, start,
			       "use of undeclared identifier");
	outliner->variable_end = cursor.kind == CXCursor_VarDecl ? end : (struct file_position){0};
	if (cursor.kind == CXCursor_VarDecl) {
		confine_errors(outliner, start, end, "");
		note_variable(outliner, cursor);
	} else if (cursor.kind == CXCursor_FunctionDecl) {
		confine_errors(outliner, start, end, "");
		if (strcmp(cursor_name(cursor, &outliner->arena), "printf") != 0)
			MAP_MARK(&outliner->prototypes, cursor.data[0]);
		add_function(outliner, cursor, start, end);
		clang.visitChildren(cursor, visit_static_variable, outliner);
	}
	return CXChildVisit_Continue;
}

static const char *first_unconfined_error(struct outliner *outliner)
{
	for (size_t i = 0; i < outliner->error_count; i++) {
		const struct parse_error *error = &outliner->errors[i];

		if (error->fatal || !error->confined)
			return must(arena_printf(&outliner->arena, "libclang rejects line %u%s: %s",
						 error->position.line,
						 error->position.file == outliner->main_file
							 ? ""
							 : " of an included file",
						 error->text));
	}
	return NULL;
}

json_t *outline_export(CXTranslationUnit tu, const char *main_file, const void *request)
{
	struct outliner outliner = {
		.main_file = clang.getFile(tu, main_file),
		.request = request,
		.functions = must(json_object()),
	};

	collect_errors(&outliner, tu);
	clang.visitChildren(clang.getTranslationUnitCursor(tu), collect_kernel, &outliner);
	provenance_find(&outliner.provenance, outliner.kernels, outliner.kernel_count);
	clang.visitChildren(clang.getTranslationUnitCursor(tu), visit_declaration, &outliner);

	/* A driver may accept a variable that the language version forbids. */
	const char *reason = first_unconfined_error(&outliner);
	const char *variable =
		outliner.variable || reason ? outliner.variable : outliner.rejected_variable;
	json_t *outline =
		json_pack("{ss* ss* sb so}", "reason", reason, "variable", variable, "integers",
			  outliner.provenance.reads_integers, "functions", outliner.functions);
	provenance_free(&outliner.provenance);
	map_free(&outliner.prototypes);
	arena_free(&outliner.arena);
	return outline;
}
